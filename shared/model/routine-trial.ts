import type { Api, CallOptions } from '../api/client';
import type { Contract } from '../contract';
import { BelayError } from '../errors';
import { WritePermission } from '../permissions';
import type { Run } from '../run';

/** Returns a task that takes a routine's steps up to its first write, and may not write. Null if those read nothing. */
export function buildTrialContract({ success, routine, ...contract }: Contract): Contract | null {
  const steps = routine?.steps ?? [];
  const writeIndex = steps.findIndex(({ expect }) => expect?.writes);
  const beforeWrite = writeIndex < 0 ? steps : steps.slice(0, writeIndex);
  const tried = beforeWrite.slice(0, beforeWrite.findLastIndex(({ action }) => action.kind === 'read') + 1);
  const outputs = tried.flatMap(({ action }) => (action.kind === 'read' ? [[action.name, action.as] as const] : []));
  if (!routine || outputs.length === 0) return null;
  return {
    ...contract,
    ...(tried.length === steps.length && { success }),
    name: `${contract.name ?? 'Routine'} (trial)`,
    allowed_actions: contract.allowed_actions.filter(
      (action) => action === 'sign_in' || !WritePermission.safeParse(action).success,
    ),
    // A model that finished a trial would hide that the routine does not fit.
    limits: { ...contract.limits, max_cost_usd: 0 },
    output: Object.fromEntries(outputs),
    routine: { ...routine, steps: tried },
  };
}

/** Tries a routine's reads on the account `accountLabel`, and resolves with the run once it has ended or stopped. */
export async function runTrial(
  api: Api,
  contract: Contract,
  accountLabel: string,
  inputs: Record<string, string>,
  options?: CallOptions,
): Promise<Run> {
  const trial = buildTrialContract(contract);
  if (!trial)
    throw new BelayError('bad_input', 'The routine reads no value before its first write, so there is nothing to try.');
  const { run_ids: ids } = await api.call('runs.start', {
    contract: trial,
    selection: { account_labels: [accountLabel] },
    inputs,
  });
  const [run] = await api.call('runs.wait', { ids }, options);
  if (!run) throw new BelayError('not_found', `There is no account "${accountLabel}".`);
  return run;
}
