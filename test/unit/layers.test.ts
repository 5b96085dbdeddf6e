import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const FORBIDDEN = [
  ['shared', 'node:fs'],
  ['shared', '../electron/store/store'],
  ['renderer', 'node:path'],
  ['renderer', 'electron'],
  ['renderer/history', '../../electron/api/dispatcher'],
  ['electron/trust', 'node:crypto'],
  ['electron/trust', '../store/vault'],
  ['electron/trust', '../logging/log'],
  ['electron/logging', '../store/vault'],
  ['electron/logging', '../trust/redactor'],
  ['electron/store', 'electron'],
  ['electron/network', '../trust/domains'],
  ['electron/browser/page', '../../network/gateway'],
  ['electron/planners', '../browser/tab'],
  ['electron/profiles', '../sessions/pool'],
  ['electron/sessions', 'playwright-core'],
  ['electron/agent', '../runs/queue'],
  ['electron/runs', '../api/owner'],
  ['electron/api', 'electron-store'],
  ['electron/api', '../practice/workspace'],
  ['electron/shell', '../cli/cli'],
  ['electron/cli', '../api/socket'],
  ['electron/practice', '../network/dial'],
];

const ALLOWED = [
  ['electron/browser', 'playwright-core'],
  ['electron/browser', '../logging/log'],
  ['electron/agent', '../trust/domains'],
  ['electron/shell/console', 'electron'],
  ['electron/shell', '../api/owner'],
  ['electron/cli', '#shared/errors'],
  ['renderer/live', '../profiles/list'],
];

test('the linter refuses each import that crosses a layer, and no other', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'belay-layers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const config = path.join(folder, '.oxlintrc.json');
  copyFileSync('.oxlintrc.json', config);
  const write = ([layer, source], index) =>
    [`export * from '${source}';`, `export const lazy = import('${source}');`].map((code, form) => {
      const file = `${layer}/case-${index}-${form}.ts`;
      mkdirSync(path.join(folder, layer), { recursive: true });
      writeFileSync(path.join(folder, file), code);
      return file;
    });
  const files = [...FORBIDDEN, ...ALLOWED].map(write);

  const linter = path.resolve('node_modules/oxlint/bin/oxlint');
  const env = { ...process.env, PATH: path.resolve('node_modules/.bin') + path.delimiter + process.env.PATH };
  const { stdout } = spawnSync(process.execPath, [linter, '--format=json'], { cwd: folder, env, encoding: 'utf8' });

  const refused = JSON.parse(stdout)
    .diagnostics.filter(({ code }) => code.includes('no-restricted-imports'))
    .map(({ filename }) => filename);
  expect(new Set(refused)).toEqual(new Set(files.slice(0, FORBIDDEN.length).flat()));
});
