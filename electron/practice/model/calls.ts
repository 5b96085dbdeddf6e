import type { Size } from '#shared/action';

type Arguments = Record<string, unknown>;

export interface Call {
  name: string;
  arguments: Arguments;
  /** The coordinates are CSS pixels, and the fake turns them into Gemini's grid. */
  pixels?: boolean;
}

/** Any call, with its coordinates in CSS pixels. */
export const call = (name: string, values: Arguments = {}): Call => ({ name, arguments: values, pixels: true });

export const click = (x: number, y: number, extra?: Arguments): Call => call('click', { x, y, ...extra });

export const finish = (outcome: 'done' | 'impossible' | 'need_help', summary: string, data?: Arguments): Call =>
  call('finish', { outcome, summary, data });

export const confirmFirst = (flagged: Call, explanation: string): Call => ({
  ...flagged,
  arguments: { ...flagged.arguments, safety_decision: { decision: 'require_confirmation', explanation } },
});

export function gridArguments(scripted: Call, viewport: Size): Arguments {
  if (!scripted.pixels) return scripted.arguments;
  const converted = Object.entries(scripted.arguments).map(([name, value]): [string, unknown] => {
    const axis = /(?:^|_)([xy])$/.exec(name)?.[1];
    if (!axis || typeof value !== 'number') return [name, value];
    return [name, Math.min(999, Math.round(((value + 0.5) * 1000) / viewport[axis === 'x' ? 'width' : 'height']))];
  });
  return Object.fromEntries(converted);
}
