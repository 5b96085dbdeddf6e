/**
 * Returns the `belay` command's arguments among `args`, the packaged app's own, or undefined if there is no command.
 * They follow `--`, or start with the first one that is not a switch of Electron's.
 */
export function getCommandArguments(args: string[]): string[] | undefined {
  const start = args.findIndex((arg) => /^([^-]|--$|--(help|version|json)$|-[hV]$)/.test(arg));
  return start < 0 ? undefined : args.slice(args[start] === '--' ? start + 1 : start);
}
