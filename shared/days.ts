import { BelayError } from './errors';

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** The local day of a moment, as `YYYY-MM-DD`. */
export function dayOf(at: number): string {
  const date = new Date(at);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** When a local day begins, or the day so many after it. Not every day has 24 hours. */
export function startOfDay(day: string, later: number = 0): number {
  const [, year = NaN, month = NaN, date = NaN] = (/^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(day.trim()) ?? []).map(
    Number,
  );
  if (Number.isNaN(year))
    throw new BelayError('bad_input', `Write the day "${day}" as year-month-day, such as 2027-01-14.`);
  if (new Date(year, month - 1, date).getMonth() !== month - 1)
    throw new BelayError('bad_input', `The calendar has no day ${day}. The order is year, month, day.`);
  return new Date(year, month - 1, date + later).getTime();
}
