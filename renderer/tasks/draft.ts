import { Contract, type ContractInput } from '#shared/contract';
import { messageOf } from '#shared/errors';
import { validate } from '#shared/validate';

/** A contract as far as it is written: of the right shape, but perhaps not valid. */
export type Draft = ContractInput;

export interface Checked {
  contract?: Contract;
  /** A line for each wrong key, which starts with the key. */
  problems: string[];
}

export const BLANK: Draft = { task_goal: '', allowed_domains: [] };

export function check(read: () => unknown): Checked {
  try {
    return { contract: validate(Contract, read()), problems: [] };
  } catch (error) {
    return { problems: messageOf(error).split('\n') };
  }
}

/** What is wrong with one key, or with anything under it. */
export function problemOf(problems: string[], key: string): string | undefined {
  const own = problems.filter((line) => line.startsWith(key) && /^[:.[]/.test(line.slice(key.length)));
  return own.map((line) => line.slice(line.indexOf(': ') + 2)).join('\n') || undefined;
}

export function toJson(draft: Draft): string {
  return JSON.stringify(draft, null, 2);
}

export interface FormProps {
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
}
