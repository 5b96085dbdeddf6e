import type { Output } from '#shared/output';
import type { Routine } from '#shared/routine';
import { describeAction } from '#shared/routine-text';
import type { Planner, Proposal, ProposalResult, Turn } from './planner';

type StepProposal = Extract<Proposal, { action: object }>;

/** Replays a routine from the step with index `firstStep`. Its templates are already filled. */
export function createRoutinePlanner(routine: Routine, firstStep: number): Planner {
  const proposals: StepProposal[] = routine.steps.map(({ action, intent }, index) => ({
    id: `step-${index}`,
    intent: intent ?? describeAction(action),
    action,
    stepIndex: index,
  }));
  const isRead = (index: number): boolean => proposals[index]?.action.kind === 'read';
  let data: Output = {};
  let [from, to] = [firstStep, firstStep];

  function advance(results: ProposalResult[]): Turn {
    for (const [offset, { id, action }] of proposals.slice(from, to).entries()) {
      const result = results.find((candidate) => candidate.id === id);
      if (result?.outcome !== 'done') {
        const cause = result?.detail ?? `it was ${result?.outcome ?? 'not answered'}`;
        const detail = `Step ${from + offset + 1} (${describeAction(action)}) could not be repeated: ${cause}`;
        return { kind: 'stop', reason: 'routine_drift', detail };
      }
      if ((action.kind === 'read' || action.kind === 'capture') && action.name && result.value !== undefined) {
        data[action.name] = result.value;
      }
    }
    from = to;
    if (from >= proposals.length) {
      return { kind: 'finish', outcome: 'done', summary: 'Repeated every step of the routine.', data, declared: true };
    }
    do to++;
    while (isRead(from) && isRead(to));
    return { kind: 'act', proposals: proposals.slice(from, to) };
  }

  return {
    start(): void {
      data = {};
      [from, to] = [firstStep, firstStep];
    },
    async next(_observation, results, signal): Promise<Turn> {
      signal.throwIfAborted();
      return advance(results);
    },
  };
}
