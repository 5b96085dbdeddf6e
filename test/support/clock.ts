export const HOUR = 3_600_000;

/** Wall time and timers move apart, as they do when a machine sleeps. */
export function createClock(start: string) {
  const timers = new Set<{ left: number; wake: () => void }>();
  let now = Date.parse(start);
  const waitForTimer = async () => {
    while (timers.size === 0) await new Promise(setImmediate);
  };
  return {
    timers,
    waitForTimer,
    now: () => now,
    after(left, wake) {
      const timer = { left, wake };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    sleep: (hours) => (now += hours * HOUR),
    /** Lets that much time pass awake. `between` is awaited after each timer. */
    async run(hours, between = async () => {}) {
      for (const end = now + hours * HOUR; now < end;) {
        await waitForTimer();
        const [timer] = timers;
        timers.delete(timer);
        now += timer.left;
        timer.wake();
        await waitForTimer();
        await between();
      }
    },
  };
}
