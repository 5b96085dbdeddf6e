const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** How long the wall clock must keep to a reading before the reading is believed. */
const CONFIRMATION_MS = 7 * DAY_MS;
/** The most that an unmeasured interval counts towards `CONFIRMATION_MS`, so that one jump cannot confirm another. */
const MAX_UNMEASURED_CREDIT_MS = 3 * DAY_MS;
/** A smaller difference between wall time and measured time is drift or a reboot, and starts no pending reading. */
const TOLERANCE_MS = HOUR_MS;
/** Records may be stamped this long before or after the nearest reading. */
const STAMP_MARGIN_MS = DAY_MS;
const MAX_SETBACK_COUNT = 50;

export interface ClockReading {
  wallTime: number;
  /** Milliseconds since the system started. Setting the clock does not change it. */
  uptimeMs: number;
}

/** A range of timestamps that a clock behind `confirmedTime` gave out. */
interface Setback {
  from: number;
  to: number;
  durationMs: number;
  /** The wall time at which the clock was found corrected, or null while it is still behind. */
  correctedTime: number | null;
}

/** What earlier readings show about the time. */
export interface ClockEvidence extends ClockReading {
  /** A time that has really passed. Ages are measured up to it. */
  confirmedTime: number;
  /** Readings ahead of `confirmedTime`, oldest first, each advanced by the time measured since. */
  pendingReadings: { time: number; durationMs: number }[];
  setbacks: Setback[];
}

export function createClockEvidence(confirmedTime: number, uptimeMs: number): ClockEvidence {
  return { wallTime: confirmedTime, uptimeMs, confirmedTime, pendingReadings: [], setbacks: [] };
}

/** Returns `evidence` updated by a new reading. */
export function addClockReading(evidence: ClockEvidence, { wallTime, uptimeMs }: ClockReading): ClockEvidence {
  const wallMs = Math.max(0, wallTime - evidence.wallTime);
  // Both are lower bounds of the elapsed time, whether or not the system has restarted.
  const uptimeDeltaMs = uptimeMs >= evidence.uptimeMs ? uptimeMs - evidence.uptimeMs : uptimeMs;
  const measuredMs = Math.min(wallMs, uptimeDeltaMs);
  const creditMs = Math.max(measuredMs, Math.min(wallMs, MAX_UNMEASURED_CREDIT_MS));

  const readings = evidence.pendingReadings
    .map(({ time, durationMs }) => ({ time: time + measuredMs, durationMs: durationMs + creditMs }))
    .filter(({ time }) => time <= wallTime);
  const confirmedTime =
    readings.findLast(({ durationMs }) => durationMs >= CONFIRMATION_MS)?.time ?? evidence.confirmedTime + measuredMs;
  const pendingReadings = readings.filter(({ durationMs }) => durationMs < CONFIRMATION_MS);
  if (wallTime > (pendingReadings.at(-1)?.time ?? confirmedTime) + TOLERANCE_MS)
    pendingReadings.push({ time: wallTime, durationMs: 0 });

  const next = { wallTime, uptimeMs, confirmedTime, pendingReadings };
  const closed = evidence.setbacks.filter(({ correctedTime }) => correctedTime !== null).slice(-MAX_SETBACK_COUNT);
  const open = evidence.setbacks.find(({ correctedTime }) => correctedTime === null);
  if (wallTime >= confirmedTime - TOLERANCE_MS)
    return { ...next, setbacks: open ? [...closed, { ...open, correctedTime: wallTime }] : closed };
  const setback = {
    from: Math.min(open?.from ?? Infinity, wallTime - STAMP_MARGIN_MS),
    to: Math.max(open?.to ?? -Infinity, wallTime + STAMP_MARGIN_MS),
    durationMs: open ? open.durationMs + creditMs : 0,
    correctedTime: null,
  };
  // A clock that stays behind for this long is taken as the correction of one that was ahead.
  if (setback.durationMs >= CONFIRMATION_MS) return { ...next, confirmedTime: wallTime, setbacks: closed };
  return { ...next, setbacks: [...closed, setback] };
}

/** Returns how many milliseconds are known to have passed since the wall clock showed `timestamp`. */
export function getConfirmedAge({ confirmedTime, wallTime, setbacks }: ClockEvidence, timestamp: number): number {
  const latestTimes = setbacks
    .filter(({ from, to }) => from <= timestamp && timestamp <= to)
    .map(({ correctedTime }) => correctedTime ?? Infinity);
  return Math.max(0, Math.min(confirmedTime, wallTime) - Math.max(timestamp, ...latestTimes));
}
