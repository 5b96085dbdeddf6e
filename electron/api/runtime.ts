import { peerDependencies } from '../../package.json';

/** Names the Electron and Node that Belay runs on, with a warning if that Electron is older than the one it depends on. */
export function describeRuntime({ electron, node }: { electron?: string; node: string }): string {
  if (!electron) return `Node ${node}, without Electron.`;
  const expectedMajor = Number(/\d+/.exec(peerDependencies.electron)?.[0]);
  const summary = `Electron ${electron}, with Node ${node}.`;
  if (Number.parseInt(electron, 10) >= expectedMajor) return summary;
  return `${summary} This is a fallback for Electron ${expectedMajor}. Unless ELECTRON_OVERRIDE_DIST_PATH is set, Belay retries that download when it starts.`;
}
