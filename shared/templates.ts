import { BelayError } from './errors';
import type { Account } from './profile';
import { nearest } from './validate';

/** `{{name}}`, or `{{{{`, which stands for two literal braces. */
export const TEMPLATE = /\{\{\{\{|\{\{\s*([^{}]+?)\s*\}\}/g;

/** A copy of JSON data with every string changed. `key` is the name that the string stands under. */
export function mapTexts<Value>(value: Value, change: (text: string, key: string) => string, key: string = ''): Value {
  if (typeof value === 'string') return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((member: unknown) => mapTexts(member, change, key)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, mapTexts(member, change, name)]),
  ) as Value;
}

/** Makes recorded text safe to stand in a template. */
export const escapeBraces = <Value>(value: Value): Value => mapTexts(value, (text) => text.replaceAll('{{', '{{{{'));

export function templateNames(value: unknown): string[] {
  const names = new Set<string>();
  mapTexts(value, (text) => {
    for (const [, name] of text.matchAll(TEMPLATE)) if (name) names.add(name);
    return text;
  });
  return [...names];
}

/** The values that `{{name}}` and `{{account.field}}` stand for in one run. */
export function parametersOf(account: Account | null, inputs: Record<string, string>): Record<string, string> {
  const own: Record<string, string> = account
    ? {
        ...account.fields,
        identity: account.identity,
        label: account.label,
        ...(account.username && { username: account.username }),
      }
    : {};
  return { ...inputs, ...Object.fromEntries(Object.entries(own).map(([name, value]) => [`account.${name}`, value])) };
}

type Escape = (key: string, filling: string, isWholeText: boolean) => string;

/** A value cannot add to an address. */
export const escapeInAddress: Escape = (key, filling, isWholeText) =>
  (key === 'start_url' || key === 'url') && !isWholeText ? encodeURIComponent(filling) : filling;

export function fill<Value>(value: Value, parameters: Record<string, string>, escape: Escape = escapeInAddress): Value {
  return mapTexts(value, (text, key) =>
    text.replace(TEMPLATE, (template, name: string | undefined) => {
      if (name === undefined) return '{{';
      if (name.startsWith('secret.'))
        throw new BelayError('bad_input', `${key} uses {{${name}}}. Only a site's recorded sign-in can type a secret.`);
      const filling = Object.hasOwn(parameters, name) ? parameters[name] : undefined;
      if (filling !== undefined) return escape(key, filling, template === text);
      const known = Object.keys(parameters);
      const hint = known.length > 0 ? ` The nearest that has one is {{${nearest(name, known)}}}.` : '';
      throw new BelayError('bad_input', `${key} uses {{${name}}}, which has no value.${hint}`);
    }),
  );
}
