import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeRuntime } from '../../electron/api/runtime';
import { getCommandArguments } from '../../electron/shell/packaged-arguments';

/** Whether Electron on Windows would exit: before any `--`, another argument follows one that starts with a URL scheme. */
function isRejectedOnWindows(args) {
  const checked = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return checked.slice(0, -1).some((arg) => /^[a-z][^\s:]+:/i.test(arg));
}

test('the Windows launcher passes a command with URLs in a form that Electron accepts', () => {
  const command = 'host add pool playwright ws://10.0.0.5:3000/a ws://10.0.0.6:3000/a --capacity 4'.split(' ');
  const [, argumentLine] = /Belay\.exe" (.*)/.exec(readFileSync('scripts/windows-launcher.cmd', 'utf8'));
  const args = argumentLine.split(' ').flatMap((word) => (word === '%*' ? command : word));
  expect([isRejectedOnWindows(command), isRejectedOnWindows(args)]).toEqual([true, false]);
  expect(getCommandArguments(args)).toEqual(command);
});

test.each([
  [[], undefined],
  [['--no-sandbox'], undefined],
  [
    ['--no-sandbox', 'runs', 'list', '--json'],
    ['runs', 'list', '--json'],
  ],
  [['--version'], ['--version']],
  [['--'], []],
])('the packaged app reads %j as the command %j', (args, expected) => {
  expect(getCommandArguments(args)).toEqual(expected);
});

test('the runtime is called a fallback only if it is older than the one that Belay depends on', () => {
  expect(describeRuntime({ electron: '41.1.0', node: '24.14.0' })).toMatch(/^Electron 41\.1\.0.*fallback/);
  expect(describeRuntime({ electron: '146.0.0', node: '26.1.0' })).toBe('Electron 146.0.0, with Node 26.1.0.');
});
