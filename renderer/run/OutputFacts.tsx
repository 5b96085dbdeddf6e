import type { ReactNode } from 'react';
import type { Run } from '#shared/run';
import { Facts } from '../ui/Layout';
import { valueText } from './values';

/** Each reported value, with the text on the page that confirms it. */
export function OutputFacts({ run }: { run: Run }): ReactNode {
  const facts = Object.entries(run.output ?? {}).map(([name, value]) => {
    const seen = run.evidence[name];
    const fact = (
      <>
        <strong>{valueText(value)}</strong>
        {seen && <span className="muted" title={seen.url}>{` seen as “${seen.raw}”`}</span>}
        {Array.isArray(value) && <pre>{value.map((row) => Object.values(row).join(' · ')).join('\n')}</pre>}
      </>
    );
    return [name, fact] as const;
  });
  return facts.length > 0 && <Facts facts={Object.fromEntries(facts)} />;
}
