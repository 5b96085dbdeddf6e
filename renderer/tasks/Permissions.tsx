import type { ReactNode } from 'react';
import { Contract } from '#shared/contract';
import { ORDINARY_WRITES, READS, SENSITIVE_WRITES } from '#shared/permissions';
import { Checkbox } from '../ui/Field';
import { sentence } from '../ui/format';
import type { FormProps } from './draft';

const GROUPS = { Reads: READS, Writes: ORDINARY_WRITES, 'With your approval each time': SENSITIVE_WRITES };

export function Permissions({ draft, onChange }: FormProps): ReactNode {
  const allowed = Contract.shape.allowed_actions.parse(draft.allowed_actions);
  return (
    <div className="columns">
      {Object.entries(GROUPS).map(([title, permissions]) => (
        <fieldset key={title}>
          <legend>{title}</legend>
          {permissions.map((permission) => {
            const blocked = draft.blocked_actions?.includes(permission);
            const others = allowed.filter((other) => other !== permission);
            return (
              <Checkbox
                key={permission}
                label={sentence(permission) + (blocked ? ' (blocked)' : '')}
                disabled={blocked}
                checked={!blocked && allowed.includes(permission)}
                onChange={(on) => onChange({ allowed_actions: on ? [...others, permission] : others })}
              />
            );
          })}
        </fieldset>
      ))}
    </div>
  );
}
