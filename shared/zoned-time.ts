/** Such as `Mon 4 Jan 2027, 08:30`, as the clocks of that timezone show it. */
export function zonedTime(at: number, timeZone: string): string {
  const day = { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' } as const;
  const date = new Date(at).toLocaleDateString('en-GB', { ...day, timeZone }).replace(',', '');
  return `${date}, ${new Date(at).toLocaleTimeString('en-GB', { timeStyle: 'short', timeZone })}`;
}
