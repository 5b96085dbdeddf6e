import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import { BelayError } from '../errors';

const MAX_DEPTH = 50;

const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the end',
  UnexpectedEndOfString: 'a text is not closed on its line',
  InvalidEscapeCharacter: 'a backslash in a text must be doubled',
  InvalidUnicode: 'a backslash in a text must be doubled',
  InvalidCharacter: 'a tab in a text must be written \\t',
};

function problemWithSymbol(symbol: string): string {
  if (/^(```|~~~)/.test(symbol)) return 'this is a Markdown fence, not JSON. Remove the lines around the JSON';
  if (/^(NaN|Infinity|undefined)$/.test(symbol)) return `JSON has no ${symbol}. Write a value, or leave the key out`;
  if (/^(true|false|null|none)$/i.test(symbol)) return `${symbol} must be written as true, false or null`;
  if (/^[-+.]/.test(symbol)) return 'a number must be written like 5, 0.5 or -5';
  return 'names and texts need straight double quotes';
}

/** Whether `text` starts as a JSON object or list of objects does, after any comments or a Markdown fence. */
export function looksLikeJson(text: string): boolean {
  return /^\s*((\/\/|```|~~~).*\n\s*|\/\*[^]*?\*\/\s*){0,3}(\{|\[\s*([^\w\s:]|$))/.test(text.slice(0, 2000));
}

/** Parses JSON as people write it, with comments and trailing commas. An error names `sourceName` and the line. */
export function parseJsonText(text: string, sourceName: string): unknown {
  function throwBadInput(offset: number, problem: string): never {
    throw new BelayError('bad_input', `${sourceName}, line ${text.slice(0, offset).split('\n').length}: ${problem}.`);
  }
  const undecoded = text.search(/[\ufffd\0]/);
  if (undecoded >= 0) throwBadInput(undecoded, 'this is not UTF-8 text. Save the file as UTF-8');

  const scopes: Set<string>[] = [];
  const enter = (offset: number): void => {
    if (scopes.push(new Set()) > MAX_DEPTH) throwBadInput(offset, `this is nested more than ${MAX_DEPTH} deep`);
  };
  const leave = (): void => void scopes.pop();
  const options = { allowTrailingComma: true };
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onObjectProperty(name, offset) {
        if (name === '__proto__') throwBadInput(offset, `"${name}" cannot be a name`);
        if (scopes.at(-1)?.has(name)) throwBadInput(offset, `"${name}" is given twice`);
        scopes.at(-1)?.add(name);
      },
      onError(code, offset, length) {
        const name = printParseErrorCode(code);
        if (name === 'InvalidSymbol') throwBadInput(offset, problemWithSymbol(text.slice(offset, offset + length)));
        throwBadInput(offset, PROBLEMS[name] ?? 'this is not valid JSON');
      },
    },
    options,
  );
  return parse(text, [], options);
}
