import { useState, type ReactNode } from 'react';
import { Domain } from '#shared/domains';
import { Field } from '../ui/Field';
import type { FormProps } from './draft';

/** Takes domains or pasted addresses, and says what each will cover. */
export function DomainsField({ draft, onChange, error }: FormProps & { error?: string }): ReactNode {
  const [text, setText] = useState(draft.allowed_domains.join(', '));
  const meanings = draft.allowed_domains.map((entry) => {
    const parsed = Domain.safeParse(entry);
    return parsed.success ? `${parsed.data} and its subdomains` : parsed.error.issues[0]?.message;
  });
  return (
    <Field
      label="Allowed domains"
      placeholder="example.com, example.net"
      hint={meanings.join('; ') || 'Pages and writes go only to these.'}
      error={error}
      value={text}
      onChange={(value) => {
        setText(value);
        onChange({ allowed_domains: value.split(/[\s,;]+/).filter(Boolean) });
      }}
    />
  );
}
