import './settings.css';
import { useState, type ReactNode } from 'react';
import type { Vendor } from '#shared/settings';
import { useAction } from '../app/action';
import { api } from '../app/api';
import { useStatus } from '../app/status';
import { Button } from '../ui/Button';
import { Field } from '../ui/Field';

export const VENDOR_NAMES: Record<Vendor, string> = { gemini: 'Gemini', openai: 'OpenAI', anthropic: 'Anthropic' };

/** A key goes into the vault and is never shown again. */
export function KeyField({ vendor, hideLabel }: { vendor: Vendor; hideLabel?: boolean }): ReactNode {
  const present = useStatus(({ status }) => status?.keys.includes(vendor));
  const [key, setKey] = useState('');
  const action = useAction();
  const label = `${VENDOR_NAMES[vendor]} API key`;
  const store = (value: string | null): Promise<boolean> =>
    action.run(() => api.call('settings.set', { key: `${vendor}.api_key`, value }).then(() => setKey('')));
  return (
    <form
      className="key-field"
      onSubmit={(event) => {
        event.preventDefault();
        if (key) void store(key);
      }}
    >
      <Field
        label={label}
        hideLabel={hideLabel}
        type="password"
        placeholder={present ? 'Set. Paste another to replace it' : hideLabel ? label : 'Not set'}
        error={action.error}
        value={key}
        onChange={setKey}
      />
      {present && !key ? (
        <Button key="remove" aria-label={`Remove the ${label}`} onClick={() => store(null)}>
          Remove
        </Button>
      ) : (
        <Button type="submit" aria-label={`Save the ${label}`} disabled={!key}>
          Save
        </Button>
      )}
    </form>
  );
}
