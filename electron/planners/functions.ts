import { z } from 'zod';
import { type OutputSchema, type OutputType, OutputValue } from '#shared/output';
import { plain, type Verb, verb } from './verbs';

export interface FunctionDeclaration {
  name: string;
  description: string;
  parameters: { type: 'object'; properties: Record<string, unknown>; required?: string[] };
}

type Described = Verb & { description: string };
const described = (description: string, action: Verb): Described => ({ ...action, description });

function webAddress(text: string, currentUrl: string): string {
  const address = text.trim();
  // In "localhost:3000" the colon starts a port, not a scheme.
  const complete = /^([a-z][a-z\d+.-]*:(?!\d)|[/?#])/i.test(address) ? address : `https://${address}`;
  const url = URL.parse(complete) ?? URL.parse(complete, currentUrl);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('Only http and https addresses can be opened.');
  return url.href;
}

const coordinate = z.number().describe('In the same coordinates as a click.');

const NAVIGATION: Record<string, Described> = {
  navigate: described(
    'Open a URL in the current tab.',
    verb({ url: z.string() }, ({ url }, screen) => ({ kind: 'navigate', url: webAddress(url, screen.url) })),
  ),
  go_back: described('Go back one page.', plain({ kind: 'back' })),
  go_forward: described('Go forward one page.', plain({ kind: 'forward' })),
};

const BROWSER: Record<string, Described> = {
  reload: described('Load the current page again.', plain({ kind: 'reload' })),
  select_option: described(
    'Choose an option, by its visible text, in the native drop-down at a point. Do not click the drop-down first.',
    verb({ x: coordinate, y: coordinate, option: z.string() }, ({ x, y, option }, screen) => ({
      kind: 'select',
      target: screen.point(x, y),
      option,
    })),
  ),
  switch_tab: described(
    'Bring another tab to the front, by the index that the notices give it.',
    verb({ index: z.number() }, ({ index }) => ({ kind: 'switch_tab', index })),
  ),
  close_tab: described('Close the current tab.', plain({ kind: 'close_tab' })),
  answer_dialog: described(
    'Accept or dismiss the alert, confirm or prompt dialog named in the notices. Give text only for a prompt.',
    verb({ accept: z.boolean(), text: z.string().nullish() }, ({ accept, text }) => ({
      kind: 'dialog',
      accept,
      ...(typeof text === 'string' && { text }),
    })),
  ),
  choose_file: described(
    "Give the open file chooser one of the task's files, by its index. The first file is 0.",
    verb({ index: z.number() }, ({ index }) => ({ kind: 'choose_file', index })),
  ),
  capture: described(
    'Save an image or PDF of the page for the operator, when the task asks for one. For an element, give x and y.',
    verb(
      {
        what: z.enum(['viewport', 'full_page', 'element', 'pdf']),
        name: z.string().nullish(),
        x: coordinate.nullish(),
        y: coordinate.nullish(),
      },
      ({ what, name, x, y }, screen) => {
        const capture = { kind: 'capture', what, ...(name && { name }) } as const;
        if (what !== 'element') return capture;
        if (typeof x !== 'number' || typeof y !== 'number') throw new Error('Capturing an element needs x and y.');
        return { ...capture, target: screen.point(x, y) };
      },
    ),
  ),
};

/** What Belay offers beside each vendor's own computer tool, apart from `finish`. */
export const FUNCTIONS: Record<string, Verb> = { ...NAVIGATION, ...BROWSER };

/** A table as `finish` declares it. A schema of rows keyed by heading would need `additionalProperties`. */
const Grid = z
  .strictObject({ columns: z.array(z.string()), rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))) })
  .refine(({ columns }) => new Set(columns).size === columns.length, 'has two columns with the same heading')
  .refine(
    ({ columns, rows }) => rows.every((row) => row.length === columns.length),
    'needs one cell per column in each row',
  );

const ReportedValue = z
  .union([OutputValue, Grid])
  .transform((value): OutputValue =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? value.rows.map((row) =>
          Object.fromEntries(value.columns.map((heading, index) => [heading, row[index] ?? null])),
        )
      : value,
  );

export const Finish = z.object({
  outcome: z.enum(['done', 'impossible', 'need_help']),
  summary: z.string(),
  data: z.record(z.string(), ReportedValue).nullish(),
});

const VALUE_SCHEMAS: Record<OutputType, object> = {
  string: { type: 'string', description: 'Exactly as shown.' },
  number: { type: 'number', description: 'The number shown, without its unit or thousands separators.' },
  boolean: { type: 'boolean' },
  date: { type: 'string', description: 'The date shown, as YYYY-MM-DD.' },
  table: {
    type: 'object',
    properties: {
      columns: { type: 'array', description: 'The column headings, as shown.', items: { type: 'string' } },
      rows: {
        type: 'array',
        description: 'One array per row, with one cell per column, each as shown.',
        items: { type: 'array', items: { type: 'string' } },
      },
    },
    required: ['columns', 'rows'],
  },
  file: { type: 'string', description: 'The saved file, as a capture result or a download notice named it.' },
};

function declareFinish(output: OutputSchema = {}): FunctionDeclaration {
  const values = Object.entries(output).map(([name, type]): [string, object] => [name, VALUE_SCHEMAS[type]]);
  const outcome = 'done: the goal is reached. impossible: it cannot be reached. need_help: a person must step in.';
  return {
    name: 'finish',
    description: 'End the task. Call it alone, once you have seen the result.',
    parameters: {
      type: 'object',
      properties: {
        outcome: { type: 'string', enum: Finish.shape.outcome.options, description: outcome },
        summary: { type: 'string', description: 'What happened, in a sentence or two for the operator.' },
        ...(values.length > 0 && {
          data: {
            type: 'object',
            description: 'The values to report. Needed when the outcome is done.',
            properties: Object.fromEntries(values),
          },
        }),
      },
      required: ['outcome', 'summary'],
    },
  };
}

/** Null is accepted for an optional parameter but not declared, since not every vendor reads nullable schemas. */
function removeNullable(parameter: z.core.$ZodType): z.core.$ZodType {
  return parameter instanceof z.ZodOptional && parameter.unwrap() instanceof z.ZodNullable
    ? z.optional((parameter.unwrap() as z.ZodNullable).unwrap())
    : parameter;
}

function declare([name, { description, schema }]: [string, Described]): FunctionDeclaration {
  const shape = Object.entries<z.core.$ZodType>(schema.shape).map(
    ([key, value]) => [key, removeNullable(value)] as const,
  );
  const { properties, required } = z.toJSONSchema(z.object(Object.fromEntries(shape)));
  const intent = { type: 'string', description: 'Why, in a few words.' };
  return { name, description, parameters: { type: 'object', properties: { ...properties, intent }, required } };
}

export function declareFunctions(output: OutputSchema | undefined, withNavigation: boolean): FunctionDeclaration[] {
  return [...Object.entries({ ...(withNavigation && NAVIGATION), ...BROWSER }).map(declare), declareFinish(output)];
}
