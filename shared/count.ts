/** Like "1,200 runs", or the number alone without a noun. */
export function count(amount: number, noun?: string, plural = `${noun}s`): string {
  const digits = amount.toLocaleString('en-US');
  return noun ? `${digits} ${amount === 1 ? noun : plural}` : digits;
}
