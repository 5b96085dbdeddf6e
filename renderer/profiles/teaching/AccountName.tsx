import { useState, type ReactNode } from 'react';
import type { Lesson } from '#shared/api/teaching';
import { messageOf } from '#shared/errors';
import { formatIdentitySource, type IdentitySource } from '#shared/site';
import { api } from '../../app/api';
import { Field } from '../../ui/Field';
import { Facts } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';

interface Props {
  account: NonNullable<Lesson['account']>;
  expected: string | null;
}

function describeSourceKind({ token, json_path, attribute, hidden, session_cookie }: IdentitySource): string {
  if (session_cookie) return 'The sign-in itself: the site shows no name';
  if (token) return 'A claim of the app’s token';
  if (json_path) return 'A field of the app’s response';
  if (attribute) return 'An attribute on the page';
  return hidden ? 'Hidden text on the page' : 'Text on the page';
}

/** The identity source, and the part of its text that is the name. */
export function AccountName({ account, expected }: Props): ReactNode {
  const { source, page_source, text, name, pointed } = account;
  const [typed, setTyped] = useState(name);
  const [error, setError] = useState<string>();
  const differs = expected !== null && expected.toLowerCase() !== name.toLowerCase();

  function rename(next: string): void {
    setTyped(next);
    api.call('teaching.name', { name: next }).then(
      () => setError(undefined),
      (problem: unknown) => setError(messageOf(problem)),
    );
  }

  return (
    <>
      <Facts
        facts={{
          Text: text,
          Source: describeSourceKind(source),
          Location: <code>{formatIdentitySource(source)}</code>,
          URL: source.url,
          Pattern: source.pattern && <code>{source.pattern}</code>,
          'At each step': page_source && <code>{formatIdentitySource(page_source)}</code>,
        }}
      />
      {pointed && (
        <Field
          label="The name in it"
          hint="Remove any words that are not the name."
          error={error}
          value={typed}
          onChange={rename}
        />
      )}
      <Notice tone={differs ? 'warn' : 'good'}>
        {expected !== null &&
          (differs
            ? `This account is expected to show “${expected}”. If the site has its own name for it, confirm that under Identities after verifying.`
            : 'This is the expected account.')}
      </Notice>
    </>
  );
}
