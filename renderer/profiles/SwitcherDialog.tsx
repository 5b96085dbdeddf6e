import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Account, Profile } from '#shared/profile';
import { api } from '../app/api';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';

interface Line {
  id?: string;
  label: string;
  identity: string;
  entry_url: string;
}

const EMPTY: Line = { label: '', identity: '', entry_url: '' };
const PARTS = [
  { key: 'label', title: 'Label' },
  { key: 'identity', title: 'Identity' },
  { key: 'entry_url', title: 'Entry URL' },
] as const;

/** The accounts behind one sign-in, each with the address that switches to it. */
export function SwitcherDialog({
  profile,
  account,
  onClose,
}: {
  profile: Profile;
  account: Account;
  onClose: () => void;
}): ReactNode {
  const { site_id } = account;
  const [lines, setLines] = useState<Line[]>(() => [
    ...profile.accounts
      .filter((one) => one.site_id === site_id)
      .map(({ id, label, identity, entry_url }) => ({ id, label, identity, entry_url: entry_url ?? '' })),
    EMPTY,
  ]);

  async function save(): Promise<void> {
    const filled = lines.filter((line) => PARTS.some(({ key }) => line[key].trim()));
    const distinct = (key: 'label' | 'entry_url'): boolean =>
      new Set(filled.map((line) => line[key].trim()).filter(Boolean)).size === filled.length;
    if (!distinct('label') || (filled.length > 1 && !distinct('entry_url')))
      throw new Error('Give each account a label and an entry URL of its own.');
    await api.call('profiles.save', { id: profile.id, accounts: filled.map((line) => ({ ...line, site_id })) });
  }

  return (
    <Dialog
      title={`Account switcher in ${profile.id}`}
      size="large"
      submitLabel="Save accounts"
      onSubmit={save}
      onClose={onClose}
    >
      <p>
        These accounts share one sign-in on {site_id}, and run one after another. An entry URL is the address that
        switches to the account. The identity is the name that the site then shows.
      </p>
      <div className="fleet-switcher">
        {PARTS.map(({ title }) => (
          <span key={title} className="muted small" aria-hidden>
            {title}
          </span>
        ))}
        {lines.flatMap((line, index) =>
          PARTS.map(({ key, title }) => (
            <Field
              key={`${index} ${key}`}
              label={`${title} ${index + 1}`}
              hideLabel
              placeholder={key === 'identity' ? line.label : undefined}
              value={line[key]}
              onChange={(text) => setLines(lines.with(index, { ...line, [key]: text }))}
            />
          )),
        )}
      </div>
      <div>
        <Button icon={Plus} onClick={() => setLines([...lines, EMPTY])}>
          Another account
        </Button>
      </div>
    </Dialog>
  );
}
