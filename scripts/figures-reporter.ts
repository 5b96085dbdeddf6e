import type { Reporter } from 'vitest/node';

export interface Figure {
  measure: string;
  belay: number;
  unit: string;
  baseline?: number;
  baselineName?: string;
  target?: string;
}

const rounded = (value: number): string => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

function rowOf({ measure, belay, unit, baseline, baselineName = '', target = '' }: Figure): string[] {
  const beside =
    baseline === undefined
      ? ['', '']
      : [`${rounded(baseline)} ${unit} ${baselineName}`, `${(belay / baseline).toFixed(2)}x`];
  return [measure, `${rounded(belay)} ${unit}`, ...beside, target];
}

/** Prints what every benchmark reported as one Markdown table. */
export const figuresReporter: Reporter = {
  onTestRunEnd(modules) {
    const figures = modules
      .flatMap((module) => [...module.children.allTests()])
      .flatMap((test) => (test.meta() as { figures?: Figure[] }).figures ?? []);
    const header = ['Measure', 'Belay', 'Baseline, same run', 'Belay ÷ baseline', 'Target'];
    const rows = [header, header.map(() => '---'), ...figures.map(rowOf)];
    const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
    for (const row of rows)
      console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`);
  },
};
