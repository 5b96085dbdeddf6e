import type { ReactNode } from 'react';
import { formatOperationValues, RequestRule, type RuleCoverage } from '#shared/request-rule';
import { sentence } from '../ui/format';

const MAX_VALUES_LENGTH = 200;
const CLASS_LABELS: Partial<Record<RequestRule['is'], string>> = {
  read: 'A read',
  background: 'Background',
  ignore: 'Noise: never sent',
  submit_form: 'A write',
  ask: 'Unknown: ask',
};

export const RULE_CLASSES = RequestRule.shape.is.options.map((value) => ({
  value,
  label: CLASS_LABELS[value] ?? `A write: ${sentence(value).toLowerCase()}`,
}));

/** Tells apart the rules of one endpoint, for the accessible names of their controls. */
export function formatRuleName(rule: RuleCoverage): string {
  return [rule.match, ...formatOperationValues(rule)].join(' ');
}

/** `brief` leaves out the origin. A signature without operation values is shown by its field names. */
export function RuleText({ rule, brief }: { rule: RuleCoverage; brief?: boolean }): ReactNode {
  const values = formatOperationValues(rule).join(' ');
  const fieldNames = rule.signature?.fields.join(', ');
  return (
    <code
      className="fleet-rule-text"
      title={[rule.match, fieldNames && `Fields: ${fieldNames}`].filter(Boolean).join('\n')}
    >
      {brief ? rule.match.replace(/\w+:\/\/[^/]+/, '') : rule.match}{' '}
      {values ? (
        <strong>{values.slice(0, MAX_VALUES_LENGTH)}</strong>
      ) : (
        <span className="muted">{fieldNames?.slice(0, MAX_VALUES_LENGTH)}</span>
      )}
    </code>
  );
}
