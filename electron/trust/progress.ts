const IDLE_ACTIONS = 5;
const LONGEST_CYCLE = 4;
const LAPS = 3;

function endsRepeating(states: string[], period: number, length: number): boolean {
  const tail = states.slice(-length);
  return tail.length === length && tail.every((state, index) => state === tail[index % period]);
}

/** From the page's first state and the one after each action: five changed nothing, or a cycle of two to four went round three times. */
export function goingInCircles(states: string[]): boolean {
  if (endsRepeating(states, 1, IDLE_ACTIONS + 1)) return true;
  for (let period = 2; period <= LONGEST_CYCLE; period++) if (endsRepeating(states, period, period * LAPS)) return true;
  return false;
}
