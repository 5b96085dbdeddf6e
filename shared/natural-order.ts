/** A sort key that puts `shop-2` before `shop-10`. Several times faster than a collator, and SQLite can index it. */
export function naturalKey(name: string): string {
  return name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, '0'));
}
