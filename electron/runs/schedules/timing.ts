import { Cron } from 'croner';
import { BelayError, messageOf } from '#shared/errors';

const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const EXAMPLES =
  'Write it like "every day at 8:00", "weekdays at 9am and 5pm", "Mondays at 17:30", "the 1st of the month at 6:00", ' +
  '"every 2 hours", or as cron, like "30 8 * * 1-5".';
const TIME = /\b(\d{1,2})(?:[:.](\d\d))? ?([ap])m\b|\b(\d{1,2})[:.](\d\d)\b|(?<=\bat (?:\d+ (?:and )?)*)(\d{1,2})\b/g;
const FILLERS = /\b(every|each|on|at|and|the|of|in)\b/g;

function refuse(when: string, cause: string): never {
  throw new BelayError('bad_input', `"${when}" is no schedule. ${cause}`);
}

function interval(when: string, amount: number, unit: string): string {
  const whole = unit === 'h' ? 24 : 60;
  if (unit === 'm' && amount >= 60 && amount % 60 === 0) return interval(when, amount / 60, 'h');
  if (amount === 0 || whole % amount !== 0)
    refuse(when, `${amount} does not divide ${unit === 'h' ? 'a day' : 'an hour'} evenly, so the gaps would differ.`);
  if (unit === 'm') return `*/${amount} * * * *`;
  return amount === 24 ? '0 0 * * *' : `0 */${amount} * * *`;
}

function dayNumber(word: string): number {
  return word.length < 3 ? -1 : DAYS.findIndex((day) => day.startsWith(word.replace(/(?<=day)s$/, '')));
}

/** The day-of-month, month and day-of-week fields. */
function dayFields(when: string, words: string): string {
  if (/^((every)?day|daily|morning)?$/.test(words)) return '* * *';
  if (/^(week|work|working |business )days?$/.test(words)) return '* * 1-5';
  if (/^weekends?$/.test(words)) return '* * 0,6';
  const [, date] =
    /^(?:month(?:ly)? )?(?:day )?(\d{1,2}|first|last)(?:st|nd|rd|th)?(?: day)?(?: month)?$/.exec(words) ?? [];
  if (date && words.includes('month')) {
    if (Number(date) > 28) refuse(when, `Some months have no day ${date}. Say "the last day of the month".`);
    return `${{ first: '1', last: 'L' }[date] ?? date} * *`;
  }
  const days = words
    .replace(/^week(ly)? /, '')
    .replaceAll(/ ?(?:[-–]|\bto\b|\bthrough\b) ?/g, '-')
    .split(' ')
    .flatMap((span) => {
      const [from = -1, to = from, ...more] = span.split('-').map(dayNumber);
      if (from < 0 || to < 0 || more.length > 0) refuse(when, EXAMPLES);
      return Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, offset) => (from + offset) % 7);
    });
  return `* * ${[...new Set(days)].join(',')}`;
}

function cronFromWords(when: string): string {
  const words = when
    .toLowerCase()
    .replace(/\b([ap])\.m\.?/g, '$1m')
    .replace(/\bnoon\b/, '12:00')
    .replace(/\bmidnight\b/, '0:00')
    .replace(/[\s,&]+/g, ' ')
    .replace(/\.$/, '');
  const [, amount = '1', unit] =
    /^(?:every|each) (\d+)? ?(?=([mh]))(?:minutes?|mins?|hours?|hrs?|h)$/.exec(words) ?? [];
  if (unit || words === 'hourly') return interval(when, Number(amount), unit ?? 'h');
  const times = Array.from(words.matchAll(TIME), ([text, halfHour, halfMinute, half, fullHour, fullMinute, bare]) => {
    const [hour, minute] = [Number(halfHour ?? fullHour ?? bare), Number(halfMinute ?? fullMinute ?? 0)];
    if (hour > (half ? 12 : 23) || minute > 59) refuse(when, `${text} is no time of day.`);
    return { hour: half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour, minute };
  });
  const days = dayFields(when, words.replace(TIME, '').replace(FILLERS, '').replace(/ +/g, ' ').trim());
  const [first] = times;
  if (!first) refuse(when, 'Say at what time, like "at 8:00".');
  if (times.some(({ minute }) => minute !== first.minute))
    refuse(when, 'Its times must share their minutes, like 8:30 and 17:30. Otherwise, add a schedule for each.');
  return `${first.minute} ${[...new Set(times.map(({ hour }) => hour))].join(',')} ${days}`;
}

export interface Timing {
  cron: string;
  timezone: string;
}

/** The first times after `from`. A time of day that a clock change skips or repeats still comes exactly once. */
export function timesAfter({ cron, timezone }: Timing, from: number, count: number): number[] {
  return new Cron(cron, { timezone, mode: '5-part', fixedTimeRule: 'no-wildcard' })
    .nextRuns(count, new Date(from))
    .map((date) => date.getTime());
}

/** Returns the last time of `timing` that is not after `now`, given that `firstTime` is one such time. */
export function getLatestTime(timing: Timing, firstTime: number, now: number): number {
  let [latest, upperBound] = [firstTime, now];
  // A binary search, because a pattern for every minute has half a million times in a year.
  while (latest < upperBound) {
    const middle = Math.floor((latest + upperBound) / 2);
    const [next = Infinity] = timesAfter(timing, middle, 1);
    if (next <= now && next > middle) latest = next;
    else upperBound = middle;
  }
  return latest;
}

function zoneNamed(name: string): string {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    // An abbreviation or offset would not follow the clock changes of the place that was meant.
    if (name.includes('/') || timeZone === 'UTC')
      return timeZone.toLowerCase() === name.toLowerCase() ? timeZone : name;
  } catch {
    // Refused below, in the same words.
  }
  throw new BelayError('bad_input', `"${name}" is no timezone. Name a place, like Europe/Berlin or America/New_York.`);
}

export function parseTiming(when: string, timezone: string, now: number): Timing {
  const isCron = /^(@\w+|[\d*][\d*/,-]*\s+[\d*][\d*/,-]*\s+[\d*?L][^\s:]*(\s+[^\s:]+)*)$/.test(when);
  const timing = { cron: isCron ? when : cronFromWords(when), timezone: zoneNamed(timezone) };
  let times: number[];
  try {
    times = timesAfter(timing, now, 1);
  } catch (error) {
    refuse(when, `${messageOf(error).replace(/^Cron\w*: /, '')}. ${EXAMPLES}`);
  }
  return times.length > 0 ? timing : refuse(when, 'That time never comes.');
}
