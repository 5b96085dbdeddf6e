import type { OutputValue } from './output';
import type { ResultRow } from './api/runs';

/** What an output was in the task's last batch, if it is different now. */
export function changedFrom(
  { output, previous }: Pick<ResultRow, 'output'> & Partial<Pick<ResultRow, 'previous'>>,
  name: string,
): OutputValue | undefined {
  const [now, before] = [output?.[name], previous?.[name]];
  return now !== undefined && JSON.stringify(now) !== JSON.stringify(before) ? before : undefined;
}

/** Such as `3 changed since the last batch`. Empty when there is no earlier result to compare with. */
function changesText(rows: ResultRow[]): string {
  if (!rows.some(({ output, previous }) => output && previous && Object.keys(previous).length > 0)) return '';
  const changed = rows.filter((row) =>
    Object.keys(row.output ?? {}).some((name) => changedFrom(row, name) !== undefined),
  );
  return `${changed.length || 'none'} changed since the last batch`;
}

export function batchRemarks({ rows, saved_usd }: { rows: ResultRow[]; saved_usd: number }): string[] {
  const saved = saved_usd > 0 ? `$${saved_usd.toFixed(saved_usd < 0.1 ? 4 : 2)} of model cost saved` : '';
  return [changesText(rows), saved].filter(Boolean);
}
