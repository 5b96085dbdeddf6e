import { Totals, type Trends } from '#shared/api/history';
import type { ParsedInputOf } from '#shared/api/index';
import { dayOf, startOfDay } from '#shared/days';
import { where, type Database } from '../../store/database';

const MEASURES = Totals.keyof().options;
// Resumed runs are taken out of the sums again, which can leave a rounding error below zero.
const SUMS = MEASURES.map((name) => `max(0, round(total(${name}), 9)) AS ${name}`).join(', ');
const NOTHING = Totals.parse(Object.fromEntries(MEASURES.map((name) => [name, 0])));

export function trendsOf(database: Database, { task_name, days }: ParsedInputOf<'history.trends'>): Trends {
  const today = dayOf(Date.now());
  const period = Array.from({ length: days }, (_, index) => dayOf(startOfDay(today, index + 1 - days)));
  const [first = today] = period;
  const [clause, ...values] = where({ 'day >= ?': first, 'day <= ?': today, 'task_name = ?': task_name });
  const daily = database.all<Trends['days'][number]>(
    `SELECT day, ${SUMS} FROM daily_totals ${clause} GROUP BY day`,
    ...values,
  );
  const byDay = new Map(daily.map((row) => [row.day, row]));
  return {
    totals: database.get<Totals>(`SELECT ${SUMS} FROM daily_totals ${clause}`, ...values) ?? NOTHING,
    days: period.map((day) => byDay.get(day) ?? { day, ...NOTHING }),
    reasons: database.all(
      `SELECT reason, sum(stops) AS stops FROM daily_stops ${clause} GROUP BY reason ORDER BY 2 DESC, reason`,
      ...values,
    ),
    tasks: database.all(
      `SELECT task_name, ${SUMS} FROM daily_totals WHERE day BETWEEN ? AND ? AND runs > 0 GROUP BY task_name ORDER BY 2 DESC, task_name`,
      first,
      today,
    ),
  };
}
