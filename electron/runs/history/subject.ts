import { BelayError } from '#shared/errors';
import type { AgentServices } from '../../agent/services';

/** An account as history knows it. One that was deleted and imported again has had several ids. */
export interface Subject {
  label: string;
  profile_id: string;
  /** A JSON array, for `OF_SUBJECT`. */
  ids: string;
}

export const OF_SUBJECT = 'account_id IN (SELECT value FROM json_each(?))';

interface Known {
  id: string;
  label: string;
  profile_id: string;
}

export function subjectOf({ fleet, store }: AgentServices, name: string, profileId?: string): Subject {
  const past = (table: string): string =>
    `SELECT account_id AS id, account_label AS label, profile_id FROM ${table} WHERE account_id = ?1 OR account_label = ?1`;
  const meant = ({ profile_id }: Known): boolean => profileId === undefined || profile_id === profileId;
  const present: Known[] = fleet.records
    .all('accounts')
    .filter((account) => (account.id === name || account.label === name) && meant(account));
  // A label that has passed to another account means the one that has it now.
  const former = store.database
    .all<Known>(`${past('runs')} UNION ${past('writes')}`, name)
    .filter((known) => meant(known) && (present.length === 0 || !fleet.records.find('accounts', known.id)));
  const known = [...present, ...former];
  const [first] = known;
  if (!first) {
    const place = profileId === undefined ? '' : ` in the profile ${profileId}`;
    throw new BelayError('not_found', `There is no account "${name}"${place}. \`belay profile list\` shows them.`);
  }
  if (present.length > 1 || known.some(({ profile_id }) => profile_id !== first.profile_id)) {
    const choices = [...new Set(known.map(({ id, profile_id }) => `${id} (profile ${profile_id})`))].slice(0, 10);
    throw new BelayError(
      'bad_input',
      `Several accounts are called "${name}". Give the id of one: ${choices.join(', ')}.`,
    );
  }
  return { label: first.label, profile_id: first.profile_id, ids: JSON.stringify(known.map(({ id }) => id)) };
}
