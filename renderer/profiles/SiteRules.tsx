import { Pencil, Plus, Undo2, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { PageKind } from '#shared/page';
import type { RequestRule } from '#shared/request-rule';
import type { Site } from '#shared/site';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { Badge } from '../ui/Badge';
import { Button, IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Field, Select, TextArea } from '../ui/Field';
import { sentence } from '../ui/format';
import { toast } from '../ui/Toast';
import { useForm } from '../ui/useForm';
import { parseFields } from './fields';
import { formatRuleName, RULE_CLASSES, RuleText } from './RuleText';

type Rule = Omit<RequestRule, 'is'> & { is: string };
type RuleList = 'requests' | 'pages';

const KINDS: Record<RuleList, { value: string; label: string }[]> = {
  requests: RULE_CLASSES,
  pages: PageKind.options.map((value) => ({ value, label: sentence(value) })),
};

/** Starts from the stored site, since a run may have added a rule after this one was drawn. */
async function replaceRule(id: string, list: RuleList, old: Rule | null, next: Rule | null): Promise<Rule | null> {
  const site = await api.call('sites.get', { id });
  const rules: Rule[] = site[list];
  const found = rules.findIndex((rule) => JSON.stringify(rule) === JSON.stringify(old));
  const place = Math.max(found, 0);
  const changed = rules.toSpliced(place, Number(found >= 0), ...(next ? [next] : []));
  const saved = await api.call('sites.save', { site: { ...site, [list]: changed } });
  return next && (saved[list][place] ?? null);
}

async function change(id: string, list: RuleList, old: Rule | null, next: Rule | null): Promise<void> {
  const saved = await replaceRule(id, list, old, next);
  const undo = (): void => attempt(replaceRule(id, list, saved, old));
  toast(`${next ? 'Saved' : 'Removed'} the rule for ${(next ?? old)?.match}.`, {
    action: { title: 'Undo', run: undo },
  });
}

export function SiteRules({ site, list }: { site: Site; list: RuleList }): ReactNode {
  const [editing, setEditing] = useState<Rule | null>();
  const rules = (site[list] as Rule[]).filter(({ automatic }) => !automatic);
  return (
    <>
      {rules.length > 0 && (
        <ul className="card fleet-rules">
          {rules.map((rule, index) => (
            <li key={index} className="row">
              <span className="grow">
                <RuleText rule={rule} />
              </span>
              <span className="muted">{rule.name}</span>
              <Badge>{KINDS[list].find(({ value }) => value === rule.is)?.label}</Badge>
              <IconButton
                label={`Edit the rule for ${formatRuleName(rule)}`}
                icon={Pencil}
                onClick={() => setEditing(rule)}
              />
              <IconButton
                label={`Remove the rule for ${formatRuleName(rule)}`}
                icon={X}
                onClick={() => attempt(change(site.id, list, rule, null))}
              />
            </li>
          ))}
        </ul>
      )}
      <div>
        <Button icon={Plus} onClick={() => setEditing(null)}>
          Add a {list === 'pages' ? 'page' : 'request'} rule
        </Button>
      </div>
      {editing !== undefined && (
        <RuleDialog site={site} list={list} rule={editing} onClose={() => setEditing(undefined)} />
      )}
    </>
  );
}

/** The rules that Belay added by itself. Undoing one makes the next run ask about its request. */
export function AutomaticRules({ site }: { site: Site }): ReactNode {
  const rules = site.requests.filter(({ automatic }) => automatic);
  if (rules.length === 0) return <p className="muted">None yet. They are added as runs meet them.</p>;
  return (
    <ul className="card fleet-rules">
      {rules.map((rule, index) => (
        <li key={index} className="row">
          <span className="grow">
            <RuleText rule={rule} />
          </span>
          <Badge>{RULE_CLASSES.find(({ value }) => value === rule.is)?.label}</Badge>
          <Button
            icon={Undo2}
            aria-label={`Undo the rule for ${formatRuleName(rule)}`}
            onClick={() => attempt(change(site.id, 'requests', rule, { ...rule, is: 'ask', automatic: undefined }))}
          >
            Undo
          </Button>
        </li>
      ))}
    </ul>
  );
}

interface DialogProps {
  site: Site;
  list: RuleList;
  rule: Rule | null;
  onClose: () => void;
}

function RuleDialog({ site, list, rule, onClose }: DialogProps): ReactNode {
  const requests = list === 'requests';
  const storedFields = Object.entries(rule?.signature?.operations ?? rule?.field ?? {})
    .map(([name, value]) => `${name}=${value}`)
    .join('\n');
  const [values, bind] = useForm({
    match: rule?.match ?? `${requests ? 'POST ' : ''}${new URL(site.home).origin}/`,
    is: rule?.is ?? (requests ? 'submit_form' : 'ordinary'),
    name: rule?.name ?? '',
    fields: storedFields,
  });

  function save(): Promise<void> {
    const isEdited = values.fields !== storedFields;
    const field = isEdited ? parseFields(values.fields) : rule?.field;
    const signature = rule?.signature && {
      ...rule.signature,
      ...(isEdited && { operations: parseFields(values.fields) }),
    };
    const name = values.name.trim();
    const optional = { ...(signature ? { signature } : values.fields.trim() && { field }), ...(name && { name }) };
    return change(site.id, list, rule, { match: values.match.trim(), is: values.is, ...optional });
  }

  return (
    <Dialog
      title={rule ? 'Edit the rule' : 'Add a rule'}
      size="medium"
      submitLabel="Save rule"
      onSubmit={async () => save()}
      onClose={onClose}
    >
      <Field
        label={requests ? 'Method and address' : 'Address'}
        required
        hint="* stands for any text."
        {...bind('match')}
      />
      <Select label="It is" options={KINDS[list]} {...bind('is')} />
      {requests && (
        <div className="columns">
          <TextArea
            label={rule?.signature ? 'Operation values' : 'Only with these fields'}
            rows={2}
            placeholder="op=ListCampaigns"
            hint={
              rule?.signature ? '* stands for any value of a field.' : 'For an address that carries several operations.'
            }
            {...bind('fields')}
          />
          <Field label="Name" placeholder="Optional" hint="For a task’s allowed writes." {...bind('name')} />
        </div>
      )}
    </Dialog>
  );
}
