import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTaskFile } from '../../electron/cli/files';
import { printable, table } from '../../electron/cli/terminal';
import { createTempDirectory } from '../support/scratch';

const CLEAN = '{\n"task_goal": "Prüfe https://example.com // 予算",\n"allowed_domains": ["example.com"]\n}';

function saved(content) {
  const file = join(createTempDirectory(), 'daily check.json');
  writeFileSync(file, content);
  return file;
}

test.each([
  ['a byte order mark', `\ufeff${CLEAN}`],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
  ['Windows line ends', CLEAN.replaceAll('\n', '\r\n')],
  ['comments and trailing commas', `// mine\n${CLEAN.replace('"]', '", /* more later */],')}`],
])("a task file with %s gives the clean file's task", (_, content) => {
  expect(readTaskFile(saved(content))).toEqual(readTaskFile(saved(CLEAN)));
});

test.each([
  [CLEAN.replace('",\n', '"\n'), 'line 3: a comma is missing'],
  [CLEAN.replace('"allowed_domains"', '“allowed_domains”'), 'line 3: names and texts need straight double quotes'],
  [CLEAN.replace('allowed_domains', 'task_goal'), 'line 3: "task_goal" is given twice'],
  [CLEAN.replace('Prüfe', 'C:\\Users'), 'line 2: a backslash'],
  [Buffer.from(CLEAN, 'latin1'), 'line 2: this is not UTF-8'],
  [`\`\`\`json\n${CLEAN}\n\`\`\``, 'line 1: this is a Markdown fence'],
  [CLEAN.replace('["example.com"]', 'NaN'), 'line 3: JSON has no NaN'],
  [CLEAN.replace('["example.com"]', 'True'), 'line 3: True must be written as true'],
  [CLEAN.replace('["example.com"]', '.5'), 'line 3: a number must be written like'],
  ['['.repeat(100_000), 'nested more than'],
  ['', 'line 1: a value is missing'],
])('a mistake in a task file is named with its line: %#', (content, message) => {
  expect(() => readTaskFile(saved(content))).toThrow(message);
});

test("a task's paths count from its file, whose name it takes", () => {
  const file = saved(JSON.stringify({ ...JSON.parse(CLEAN), save_to: 'invoices', upload_paths: ['~/logo.png'] }));
  expect(readTaskFile(file)).toMatchObject({
    name: 'daily check',
    save_to: join(dirname(file), 'invoices'),
    upload_paths: [join(homedir(), 'logo.png')],
  });
});

test('text from a page cannot steer the terminal or add a row, and JSON keeps its value', async () => {
  const unit = fc.constantFrom('\x1b', '\x9b', '\x07', '\r', '\n', '\u202e', '\\', '"', '[2J', 'é');
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(printable(table(['A'], [[text]]))).toMatch(/^A\n[\x20-\x7eé]*$/);
      expect(JSON.parse(printable(JSON.stringify({ text }, null, 2)))).toEqual({ text });
    }),
    { seed: 1 },
  );
});
