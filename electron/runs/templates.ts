import type { Contract } from '#shared/contract';
import { escapeInAddress, fill, templateNames } from '#shared/templates';
import { foldName } from '#shared/util/fold-name';
import { safeFileName } from '../trust/file-name';

/** Renames a table's columns as the contract spells its inputs, so that `DAILY BUDGET` fills `{{daily_budget}}`. */
export function spelledAsIn(contract: Contract, rows: Record<string, string>[]): Record<string, string>[] {
  const used = templateNames(contract);
  const spellings = new Map(used.map((name) => [foldName(name), name]));
  const respell = (name: string): string => (used.includes(name) ? name : (spellings.get(foldName(name)) ?? name));
  return rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [respell(name), value])));
}

/** A value stays a value: it cannot add to an address, leave a folder or extend a selector. */
function escapeFor(key: string, value: string, whole: boolean): string {
  if (key === 'save_to' || key === 'upload_paths') return safeFileName(value);
  if (key === 'selector' || key === 'invariants')
    return value.replace(/[^\p{L}_-]/gu, (sign) => `\\${sign.codePointAt(0)?.toString(16)} `);
  return escapeInAddress(key, value, whole);
}

export function fillTemplates<Part extends Partial<Contract>>(part: Part, parameters: Record<string, string>): Part {
  return fill(part, parameters, escapeFor);
}
