import type { ReactNode } from 'react';
import { create } from 'zustand';
import { dateTime } from './format';

const MINUTE = 60_000;
const useClock = create(() => ({ now: Date.now() }));
setInterval(() => useClock.setState({ now: Date.now() }), MINUTE);

function age(milliseconds: number): string {
  const minutes = Math.floor(Math.abs(milliseconds) / MINUTE);
  if (minutes === 0) return 'just now';
  const amount =
    minutes < 60
      ? `${minutes} min`
      : minutes < 2880
        ? `${Math.floor(minutes / 60)} h`
        : `${Math.floor(minutes / 1440)} d`;
  return milliseconds < 0 ? `in ${amount}` : `${amount} ago`;
}

export function RelativeTime({ at }: { at: number }): ReactNode {
  const now = useClock((clock) => clock.now);
  return (
    <time dateTime={new Date(at).toISOString()} title={dateTime(at)}>
      {age(now - at)}
    </time>
  );
}
