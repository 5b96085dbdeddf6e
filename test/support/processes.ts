import { readdirSync, readFileSync } from 'node:fs';

// Linux only.
function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

const allProcesses = () =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid: Number(pid), command: procFile(pid, 'cmdline') }));

/** Every process of the browsers on a data folder's profiles. */
export const browsersOn = (folder) =>
  allProcesses().filter(({ command }) => command.includes(`--user-data-dir=${folder}/profiles`));

/** A process with all that it started. */
export function familyOf(pid) {
  const parents = allProcesses().map((other) => [
    other.pid,
    Number(/^PPid:\s+(\d+)/m.exec(procFile(other.pid, 'status'))?.[1]),
  ]);
  const family = new Set([pid]);
  for (const member of family) for (const [child, parent] of parents) if (parent === member) family.add(child);
  return [...family];
}

/** Proportional set size in MB: shared pages count by their share. */
export const memoryOf = (pid) => Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;
export const handlesOf = (pid) => readdirSync(`/proc/${pid}/fd`).length;

/** CPU time so far, in milliseconds. */
export function cpuOf(pid) {
  const [user = 0, system = 0] = procFile(pid, 'stat').split(') ').at(-1).split(' ').slice(11, 13).map(Number);
  return (user + system) * 10;
}
