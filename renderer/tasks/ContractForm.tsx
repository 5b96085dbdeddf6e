import type { ReactNode } from 'react';
import { Contract } from '#shared/contract';
import { Checkbox, Field, TextArea } from '../ui/Field';
import { Section } from '../ui/Layout';
import { DomainsField } from './DomainsField';
import { problemOf, type FormProps } from './draft';
import { HostField } from './HostField';
import { OutputFields } from './OutputFields';
import { Permissions } from './Permissions';

const LIMITS = {
  max_steps: 'Steps',
  max_seconds: 'Seconds',
  max_cost_usd: 'Cost in dollars',
  max_writes: 'Writes',
} as const;
const USUAL_LIMITS = Contract.shape.limits.parse({});

export function ContractForm({ draft, problems, onChange }: FormProps & { problems: string[] }): ReactNode {
  const text = (key: 'name' | 'start_url' | 'save_to') => ({
    value: draft[key] ?? '',
    error: problemOf(problems, key),
    onChange: (value: string) => onChange({ [key]: value || undefined }),
  });

  const success = (key: 'text_visible' | 'url_contains') => ({
    value: [draft.success?.[key] ?? []].flat().join(' or '),
    // Alternatives are edited as JSON.
    readOnly: Array.isArray(draft.success?.[key]),
    error: problemOf(problems, `success.${key}`),
    onChange(value: string): void {
      const next = { ...draft.success, [key]: value || undefined };
      onChange({ success: Object.values(next).some(Boolean) ? next : undefined });
    },
  });

  return (
    <div className="scroll">
      <div className="page">
        <Section title="What to do">
          <Field label="Name" autoFocus placeholder="Daily spend check" {...text('name')} />
          <TextArea
            label="Goal"
            rows={3}
            hint="In plain words. {{name}} is filled from a run’s inputs, and {{account.field}} from its account."
            value={draft.task_goal}
            error={problemOf(problems, 'task_goal')}
            onChange={(task_goal) => onChange({ task_goal })}
          />
        </Section>
        <Section title="Where">
          <div className="columns">
            <DomainsField draft={draft} onChange={onChange} error={problemOf(problems, 'allowed_domains')} />
            <Field label="Start address" placeholder="The account’s own start page" {...text('start_url')} />
          </div>
          <HostField draft={draft} onChange={onChange} />
          <Checkbox
            label="Public pages only: no account is signed in or verified"
            checked={draft.account_label === null}
            onChange={(open) => onChange({ account_label: open ? null : undefined })}
          />
        </Section>
        <Section
          title="What the agent may do"
          hint="Belay enforces this on the network. Whatever is not ticked is refused."
        >
          <Permissions draft={draft} onChange={onChange} />
          {(draft.allowed_actions?.includes('download_file') || draft.save_to) && (
            <Field label="Folder for saved files" hint="A full path. Files go nowhere else." {...text('save_to')} />
          )}
        </Section>
        <Section title="When it has succeeded" hint="Belay checks these on the page. The model’s word is not enough.">
          <div className="columns">
            <Field label="The page shows" {...success('text_visible')} />
            <Field label="The address contains" {...success('url_contains')} />
          </div>
          <OutputFields draft={draft} onChange={onChange} />
        </Section>
        <Section
          title="Limits for each run"
          hint="Recovery, blocked actions, invariants and the other keys are in the JSON view."
        >
          <div className="columns">
            {(Object.keys(LIMITS) as (keyof typeof LIMITS)[]).map((key) => (
              <Field
                key={key}
                label={LIMITS[key]}
                type="number"
                step="any"
                placeholder={String(USUAL_LIMITS[key])}
                value={String(draft.limits?.[key] ?? '')}
                error={problemOf(problems, `limits.${key}`)}
                onChange={(value) =>
                  onChange({ limits: { ...draft.limits, [key]: value === '' ? undefined : Number(value) } })
                }
              />
            ))}
          </div>
        </Section>
      </div>
    </div>
  );
}
