import type { StepExpectation } from '../model/expectation';

/** One phrase for each thing that a step expects, such as `waits for GET /api/report`. */
export function describeExpectation(expect: StepExpectation): string[] {
  const { requests = [], writes = [], read_back = [], url, download, dialog, choice, expands } = expect;
  const awaited = requests.filter(({ response }) => response !== 'failed').map(({ match }) => match);
  const others = awaited.length > 2 ? ` and ${awaited.length - 2} more` : '';
  return [
    awaited.length > 0 && `waits for ${awaited.slice(0, 2).join(', ')}${others}`,
    url !== undefined && `leads to ${url}`,
    choice && `chooses "${choice.text}"`,
    expands && 'skipped if already open',
    dialog && 'opens a dialog',
    ...writes.map(({ match, optional }) => `${optional ? 'may send' : 'sends'} ${match}`),
    ...read_back.map(({ text }) => `reads back "${text.length > 40 ? `${text.slice(0, 39)}…` : text}"`),
    download !== undefined && `downloads a ${download && `.${download} `}file`,
  ].filter((phrase) => typeof phrase === 'string');
}

export function formatExpectation(expect: StepExpectation | undefined): string {
  const text = expect ? describeExpectation(expect).join(' · ') : '';
  return text.charAt(0).toUpperCase() + text.slice(1);
}
