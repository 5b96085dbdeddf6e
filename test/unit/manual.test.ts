import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { Contract } from '#shared/contract';
import { CLIENT_VARIABLES } from '#shared/environment';
import { API_KEY_SETTINGS, Settings } from '#shared/settings';
import { Site } from '#shared/site';
import { StopReason } from '#shared/stops';
import { createProgram } from '../../electron/cli/cli';
import { scripts } from '../../package.json';
import { startFleet } from '../support/fleet';
import { blocksIn, PAGES, ROOT, wordsOf } from '../support/manual';

const program = createProgram({});
const wholeManual = Object.values(PAGES).join('\n');
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const missingFrom = (pages, names) =>
  names.filter((name) => ![pages].flat().some((page) => new RegExp(`[\`.]${name}[\`.]`).test(PAGES[page])));

const anchorsIn = (text = '') =>
  found(text, /^#+ (.+)/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** Every key of a schema, at any depth. */
function keysOf(schema) {
  const keys = new Set();
  JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), (key, value) => {
    if (key === 'properties') for (const name of Object.keys(value)) keys.add(name);
    // Recorded steps are not written by hand.
    return key === 'routine' || key === 'steps' ? undefined : value;
  });
  return [...keys].filter((key) => key !== '$schema');
}

test('links, their headings and pictures exist, and no page or picture is left unlinked', () => {
  const linked = new Set(['README.md']);
  for (const [page, text] of Object.entries(PAGES)) {
    for (const link of found(text, /\]\((?!https?:)([^)]+)\)/g)) {
      const [file, anchor] = link.split('#');
      const target = file ? posix.join(posix.dirname(page), file) : page;
      linked.add(target);
      expect.soft(existsSync(join(ROOT, target)), `${page}: ${link}`).toBe(true);
      if (anchor) expect.soft(anchorsIn(PAGES[target]), `${page}: ${link}`).toContain(anchor);
    }
  }
  const pictures = readdirSync(join(ROOT, 'docs', 'images')).map((name) => `docs/images/${name}`);
  expect([...Object.keys(PAGES), ...pictures].filter((file) => !linked.has(file))).toEqual([]);
});

test('the npm scripts and source files that it names exist', () => {
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(found(wholeManual, /npm run (?:-s )?([\w:]+)/g)));
  const files = found(wholeManual, /[` ]((?:test|scripts|shared|electron|renderer)\/[\w./-]*)(?=[` ])/g);
  expect(files.filter((file) => !existsSync(join(ROOT, file)))).toEqual([]);
});

test('its example tasks, sites and tables are accepted', async () => {
  const examples = blocksIn(wholeManual, 'json').map((block) => JSON.parse(block));
  const tasks = examples.filter((one) => 'task_goal' in one).map((one) => Contract.parse(one));
  const sites = examples.filter((one) => 'domains' in one).map((one) => Site.parse(one));
  const tables = blocksIn(wholeManual, 'csv');
  for (const kind of [tasks, sites, tables]) expect(kind).not.toEqual([]);
  for (const table of tables)
    expect(await (await startFleet({ sites })).importText(table)).toMatchObject({ applied: true });
});

test('each command that a sentence mentions exists, with its options', () => {
  for (const line of found(wholeManual, /`belay (?!backup 1|help)([^`]+)`/g)) {
    const words = wordsOf(line.replace(/[[\]]/g, ''));
    let command = program;
    while (command.commands.length > 0 && words.length > 0) {
      const word = words.shift();
      command =
        command.commands.find((one) => one.name() === word) ??
        command.commands.find((one) => one.name() === command._defaultCommandName);
      expect(command, line).toBeDefined();
    }
    const options = words.filter((word) => word.startsWith('--') && word !== '--json');
    expect(
      command.options.map(({ long }) => long),
      line,
    ).toEqual(expect.arrayContaining(options));
  }
});

test('every command is in the table of commands', () => {
  const cells = found(PAGES['docs/cli.md'], /^\| (.+?) \| /gm);
  const names = program.commands.flatMap((group) =>
    group.commands.length > 0 ? group.commands.map((one) => [group.name(), one.name()]) : [[group.name()]],
  );
  const isListed = (words) => cells.some((cell) => new RegExp(`\`${words.join('\\b.*\\b')}\\b`).test(cell));
  expect(names.filter((words) => !isListed(words))).toEqual([]);
});

test('every setting, variable, file key and stop reason is on its page', () => {
  const settings = [...Object.keys(Settings.shape), ...API_KEY_SETTINGS, ...CLIENT_VARIABLES];
  expect.soft(missingFrom('docs/settings.md', settings)).toEqual([]);
  expect.soft(missingFrom('docs/contract.md', keysOf(Contract))).toEqual([]);
  expect.soft(missingFrom(['docs/sites.md', 'docs/identity.md', 'docs/requests.md'], keysOf(Site))).toEqual([]);
  expect.soft(missingFrom('docs/runs.md', StopReason.options)).toEqual([]);
});
