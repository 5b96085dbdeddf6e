import { type Action, getTargetElement } from '#shared/action';
import type { Contract } from '#shared/contract';
import type { ElementDescriptor } from '#shared/descriptor';
import { BelayError } from '#shared/errors';
import { isTextAction } from '#shared/model/action-traits';
import type { ReadBack, StepExpectation } from '#shared/model/expectation';
import { escapeBraces, mapTexts, TEMPLATE } from '#shared/templates';
import { MASK } from '../../trust/redactor';

/** A shorter value turns up by chance, as in `page=1`. */
const DISTINCT_LENGTH = 3;
// `us-1` is no part of `us-10` or `us-1-old`, and `50` none of `50.5` or `1,50`.
const TOKEN_START = String.raw`(?<![\p{L}\p{N}]|[\p{L}\p{N}][-_]|\p{N}[.,:](?=\p{N}))`;
const TOKEN_END = String.raw`(?![\p{L}\p{N}]|[-_][\p{L}\p{N}]|(?<=\p{N})[.,:]\p{N})`;

export type RoutineParameters = Record<string, string>;

/** An account's name is distinct at any length, unless it is a number. */
const isAccountName = ([name, value]: [string, string]): boolean =>
  /^account\.(identity|label|username)$/.test(name) && /\p{L}/u.test(value);
const isAccountField = (name: string): boolean => name.startsWith('account.');

/** `hint` holds the words around the value, which settle between parameters that happened to be equal. */
function chooseName(names: string[], value: string, hint: string): string {
  const hinted = names.filter((name) =>
    hint.toLowerCase().includes(name.replace('account.', '').replaceAll('_', ' ').toLowerCase()),
  );
  const [first = '', ...others] = hinted.length === 1 ? hinted : names;
  if (others.length === 0 || names.every(isAccountField)) return first;
  throw new BelayError(
    'bad_input',
    `${names.join(' and ')} were both "${value}", so it is unclear which one a step used. Record it again with different values.`,
  );
}

function substitute(
  text: string,
  parameters: [string, string][],
  hint: string,
  spell = (value: string): string[] => [value],
): string {
  const spelled = parameters.flatMap(([name, value]) =>
    [...new Set(spell(value))].map((spelling) => ({ name, spelling })),
  );
  const bySpelling = Map.groupBy(spelled, ({ spelling }) => spelling);
  if (bySpelling.size === 0) return text;
  const longestFirst = [...bySpelling.keys()]
    .toSorted((a, b) => b.length - a.length)
    .map((spelling) => spelling.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`));
  const pattern = new RegExp(`${TEMPLATE.source}|${TOKEN_START}(?:${longestFirst.join('|')})${TOKEN_END}`, 'gu');
  return text.replaceAll(pattern, (match) => {
    const names = bySpelling.get(match)?.map(({ name }) => name);
    return names ? `{{${chooseName(names, match, hint)}}}` : match;
  });
}

function filled(parameters: RoutineParameters): [string, string][] {
  return Object.entries(escapeBraces(parameters)).filter(([, value]) => value.trim() !== '');
}

/** A page may capitalise a name. Elements are matched without regard to case, so those spellings are the parameter too. */
const listCapitalisations = (value: string): string[] => [
  value,
  value.charAt(0).toUpperCase() + value.slice(1),
  value.toUpperCase(),
];

function templateText(
  text: string,
  parameters: RoutineParameters,
  hint: string,
  spell?: (value: string) => string[],
): string {
  return substitute(
    text,
    filled(parameters).filter(
      ([name, value]) => value.length >= DISTINCT_LENGTH || value === text || isAccountName([name, value]),
    ),
    hint,
    spell,
  );
}

function templateUrl(url: string, parameters: RoutineParameters): string {
  const spell = (value: string): string[] => [
    value,
    encodeURIComponent(value),
    encodeURIComponent(value).replaceAll('%20', '+'),
  ];
  const [, origin = '', rest = ''] = /^(\w+:\/\/[^/?#]*)?(.*)$/s.exec(url) ?? [];
  const subdomain = /^(\w+:\/\/)([^.]+)(\.[^.]+\..+)$/.exec(origin);
  const words = filled(parameters).filter(([, value]) => /\p{L}/u.test(value));
  const host = subdomain ? `${subdomain[1]}${substitute(subdomain[2] ?? '', words, '')}${subdomain[3]}` : origin;
  const parts = rest.split(/(?=[?&#])/).map((part) => {
    const [, key = '', value = ''] = /^([?&][^=]*=)?(.*)$/s.exec(part) ?? [];
    const usable = filled(parameters).filter(
      ([name, known]) =>
        known.length >= DISTINCT_LENGTH ||
        isAccountName([name, known]) ||
        (key ? key.includes(name.replace('account.', '')) : isAccountField(name)),
    );
    return key + substitute(value, usable, key, spell);
  });
  return host + parts.join('');
}

function templateElement(element: ElementDescriptor, parameters: RoutineParameters): ElementDescriptor {
  const copy = structuredClone(element);
  const template = (text: string): string =>
    templateText(text, parameters, element.nearby_column ?? '', listCapitalisations);
  for (const clue of ['name', 'label', 'nearby', 'section', 'suffix'] as const) {
    const text = copy[clue];
    if (text) copy[clue] = template(text);
  }
  if (copy.beside) copy.beside = copy.beside.map(template);
  if (copy.frame) copy.frame = templateUrl(copy.frame, parameters);
  if (copy.attributes?.href) copy.attributes.href = templateUrl(copy.attributes.href, parameters);
  return copy;
}

/** Puts `{{name}}` wherever a parameter's value stands as a whole word. Braces that were recorded stay text. */
export function templateAction(action: Action, parameters: RoutineParameters): Action {
  const copy = escapeBraces(action);
  const element = getTargetElement(copy);
  const hint = [element?.name, element?.label, element?.attributes?.name].join(' ');
  if (element && 'target' in copy) copy.target = { element: templateElement(element, parameters) };
  if (copy.kind === 'drag' && 'element' in copy.to) copy.to = { element: templateElement(copy.to.element, parameters) };
  if ((isTextAction(copy) || copy.kind === 'dialog') && copy.text)
    copy.text = templateText(copy.text, parameters, hint);
  if (copy.kind === 'select') copy.option = templateText(copy.option, parameters, hint);
  if (copy.kind === 'navigate') copy.url = templateUrl(copy.url, parameters);
  return copy;
}

/** The same for the values that a step reads back. One that is unclear or was redacted is not checked. */
export function templateExpectation(expect: StepExpectation, parameters: RoutineParameters): StepExpectation {
  const { read_back: recorded = [], choice: chosen, ...copy } = escapeBraces(expect);
  const templateReadBack = ({ text, element }: ReadBack): ReadBack[] => {
    const hint = [element?.name, element?.label, element?.attributes?.name].join(' ');
    const isUnclear = !element && Object.values(parameters).filter((value) => value === text).length > 1;
    if (isUnclear || text.includes(MASK)) return [];
    return [
      {
        text: /^(true|false)$/.test(text) ? text : templateText(text, parameters, hint),
        ...(element && { element: templateElement(element, parameters) }),
      },
    ];
  };
  const [read_back, [choice]] = [recorded.flatMap(templateReadBack), chosen ? templateReadBack(chosen) : []];
  return { ...copy, ...(read_back.length > 0 && { read_back }), ...(choice && { choice }) };
}

/** The same for the parts of a contract that may name its account. */
export function templateContract(contract: Contract, parameters: RoutineParameters): Contract {
  const { task_goal, start_url, success } = contract;
  const template = (text: string, key: string): string =>
    key.includes('url')
      ? templateUrl(text, parameters)
      : key === 'selector'
        ? text
        : templateText(text, parameters, '');
  return { ...contract, ...mapTexts({ task_goal, start_url, success }, template) };
}
