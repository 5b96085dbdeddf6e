import { useState, type ReactNode } from 'react';
import { Field } from '../ui/Field';

interface NewPassphrase {
  fields: ReactNode;
  /** Throws if the two fields differ. */
  getValue: () => string;
}

/** A passphrase field and its confirmation. The backend checks the strength. */
export function useNewPassphrase(label: string): NewPassphrase {
  const [passphrase, setPassphrase] = useState('');
  const [confirmation, setConfirmation] = useState('');
  return {
    fields: (
      <>
        <div className="columns">
          <Field label={label} type="password" required value={passphrase} onChange={setPassphrase} />
          <Field label="Confirm passphrase" type="password" required value={confirmation} onChange={setConfirmation} />
        </div>
        <div className="field-hint">Four or more unrelated words make a strong one.</div>
      </>
    ),
    getValue() {
      if (passphrase !== confirmation) throw new Error('The two passphrases differ. Type them again.');
      return passphrase;
    },
  };
}
