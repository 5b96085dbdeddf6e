import { uptime } from 'node:os';
import { addClockReading, createClockEvidence, type ClockEvidence } from '#shared/util/clock-evidence';
import type { Database } from './database';

/** A database from before the clock was recorded starts from its newest record, and an empty one from `now`. */
function getNewestRecordTime(database: Database, now: number): number {
  const sql = `SELECT ifnull(max(time), ?) FROM (SELECT max(created_at) AS time FROM runs
    UNION ALL SELECT max(record ->> 'deleted_at') FROM deleted_profiles)`;
  return database.number(sql, now);
}

/** Records a reading of the system's clocks. Whatever is deleted for its age is measured by the result. */
export function readRetentionClock(database: Database): ClockEvidence {
  const reading = { wallTime: Date.now(), uptimeMs: Math.round(uptime() * 1000) };
  const row = database.get<{ state: string }>('SELECT state FROM retention_clock');
  const previous = row
    ? (JSON.parse(row.state) as ClockEvidence)
    : createClockEvidence(getNewestRecordTime(database, reading.wallTime), reading.uptimeMs);
  const evidence = addClockReading(previous, reading);
  try {
    database.run('INSERT OR REPLACE INTO retention_clock VALUES (1, ?)', JSON.stringify(evidence));
  } catch {
    // Retention is what frees a full disk, so it goes on. The next reading is compared with the previous one.
  }
  return evidence;
}
