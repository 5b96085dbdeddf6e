import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BelayError } from '#shared/errors';
import { escapeBraces, fill } from '#shared/templates';
import { parseTiming } from '../../electron/runs/schedules/timing';

const cronOf = (when, zone = 'UTC') => parseTiming(when, zone, 0).cron;

test.for([
  ['every day at 8', '0 8 * * *'],
  ['Daily at 08:30.', '30 8 * * *'],
  ['every morning at 7.15', '15 7 * * *'],
  ['weekdays at 9am and 5 p.m.', '0 9,17 * * 1-5'],
  ['every day at 8 and 17', '0 8,17 * * *'],
  ['at noon on weekends', '0 12 * * 0,6'],
  ['12am every Monday, Wed & Fridays', '0 0 * * 1,3,5'],
  ['Fri to Mon at 18:00', '0 18 * * 5,6,0,1'],
  ['every week on tues at 6pm', '0 18 * * 2'],
  ['the 1st of the month at 6:00', '0 6 1 * *'],
  ['monthly on the 15th at 9', '0 9 15 * *'],
  ['the last day of each month at 23:00', '0 23 L * *'],
  ['every 15 minutes', '*/15 * * * *'],
  ['every 120 min', '0 */2 * * *'],
  ['hourly', '0 */1 * * *'],
  ['30 8 * * MON-FRI', '30 8 * * MON-FRI'],
  ['@daily', '@daily'],
])('"%s" is %s', ([when, cron]) => expect(cronOf(when)).toBe(cron));

test.for([
  ['every day', 'Say at what time'],
  ['every 7 minutes', 'evenly'],
  ['every other Monday at 8', 'Write it like'],
  ['every 2 days at 8', 'Write it like'],
  ['daily at 25:00', 'no time of day'],
  ['daily at 8:00 and 17:30', 'share their minutes'],
  ['the 31st of the month at 8', 'last day'],
  ['0 0 30 2 *', 'never comes'],
  ['* * * * * *', 'Write it like'],
])('"%s" is refused with its cause', ([when, cause]) => expect(() => cronOf(when)).toThrow(cause));

test('a timezone is a place', () => {
  expect(parseTiming('hourly', 'europe/berlin', 0).timezone).toBe('Europe/Berlin');
  for (const zone of ['EST', '+02:00', 'Mars/Olympus']) expect(() => cronOf('hourly', zone)).toThrow('no timezone');
});

test('any words give a pattern or a message', async () => {
  const word = fc.constantFrom(...'every day at 8 0 17:30 pm and mon - month last 2 hours * */0 , L @'.split(' '));
  const property = fc.property(fc.array(word, { minLength: 1, maxLength: 7 }), (words) => {
    try {
      return cronOf(words.join(' ')) !== '';
    } catch (error) {
      return error instanceof BelayError;
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
});

test('any recorded text comes through a template unchanged, also beside a parameter', async () => {
  const text = fc.string({ unit: fc.constantFrom('{', '}', 'a', ' ') });
  const property = fc.property(text, text, (before, after) => {
    expect(fill(`${escapeBraces(before)}{{a}}${escapeBraces(after)}`, { a: '{{b}}' })).toBe(`${before}{{b}}${after}`);
  });
  await fc.assert(property, { seed: 6, numRuns: 1000 });
});
