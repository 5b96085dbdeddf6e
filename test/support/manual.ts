import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..', '..');

/** The text of each page of the manual, by its path in the repository. */
export const PAGES: Record<string, string> = Object.fromEntries(
  globSync(['README.md', 'docs/*.md'], { cwd: ROOT }).map((page) => [
    page.replaceAll('\\', '/'),
    readFileSync(join(ROOT, page), 'utf8'),
  ]),
);

export const blocksIn = (text: string, language: string): string[] =>
  [...text.matchAll(new RegExp(`^ *\`\`\`${language}\\n([^]*?)^ *\`\`\``, 'gm'))].map(([, block]) => block);

/** The `belay` lines of a page's shell examples, without their comments. */
export const commandsIn = (text: string): string[] =>
  blocksIn(text, 'sh')
    .flatMap((block) => block.split('\n'))
    .map((line) => line.replace(/\s+#.*/, '').trim())
    .filter((line) => /^(\w+=\S+ )*belay\b/.test(line));

export const wordsOf = (line: string): string[] =>
  [...line.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
