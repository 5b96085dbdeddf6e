import { FlaskConical } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Contract } from '#shared/contract';
import { buildTrialContract, runTrial } from '#shared/model/routine-trial';
import type { Output, OutputValue } from '#shared/output';
import type { Run } from '#shared/run';
import { useAction } from '../../app/action';
import { api } from '../../app/api';
import { useQuery } from '../../app/query';
import { subjectOf, valueText } from '../../run/values';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/Field';
import { Notice } from '../../ui/Notice';

const SUGGESTION_COUNT = 20;

interface Props {
  contract: Contract;
  /** The account that the routine was recorded on, with its values and inputs. */
  accountLabel: string;
  output: Output;
  inputs?: Record<string, string>;
}

function formatValue(value: OutputValue | undefined): string {
  const [firstRow] = Array.isArray(value) ? value : [];
  return valueText(value) + (firstRow ? `, first: ${Object.values(firstRow).join(' · ')}` : '');
}

/** Offers to run a routine's reads on a second account before it is saved, and shows both accounts' values. */
export function Trial({ contract, accountLabel, output, inputs = {} }: Props): ReactNode {
  const [typedLabel, setTypedLabel] = useState<string>();
  const [run, setRun] = useState<Run>();
  const action = useAction();
  const { data: accounts } = useQuery('accounts.list', { search: typedLabel, limit: SUGGESTION_COUNT }, ['profiles']);
  const { data: own } = useQuery('accounts.list', { search: accountLabel, limit: 1 }, ['profiles']);
  const siteId = own?.rows[0]?.account?.site_id;
  const labels = (accounts?.rows ?? []).flatMap(({ account }) =>
    account && account.site_id === siteId && account.label !== accountLabel ? account.label : [],
  );
  const names = Object.keys(buildTrialContract(contract)?.output ?? {});
  const label = typedLabel ?? labels[0] ?? '';
  if (names.length === 0 || contract.account_label === null) return null;
  const startTrial = (): Promise<boolean> =>
    action.run(async (options) => setRun(await runTrial(api, contract, label.trim(), inputs, options)));
  return (
    <section className="stack" aria-label="Trial">
      <div className="trial-controls">
        <Field
          label="Try it on a second account"
          hint="Read-only: it stops before the first write."
          list="trial-accounts"
          value={label}
          onChange={setTypedLabel}
        />
        <datalist id="trial-accounts">
          {labels.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        <Button icon={FlaskConical} disabled={!label.trim() || action.busy} onClick={startTrial}>
          {action.busy ? 'Trying…' : 'Try'}
        </Button>
      </div>
      <Notice tone="bad">
        {action.error ??
          (run && run.status !== 'succeeded' ? `It stopped on ${subjectOf(run)}. ${run.detail}` : undefined)}
      </Notice>
      {run?.status === 'succeeded' && (
        <table className="card trial-values">
          <thead>
            <tr>
              <th scope="col">Output</th>
              <th scope="col">{accountLabel}</th>
              <th scope="col">{subjectOf(run)}</th>
            </tr>
          </thead>
          <tbody>
            {names.map((name) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{formatValue(output[name])}</td>
                <td>{formatValue(run.output?.[name])}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
