import './start.css';
import { FlaskConical } from 'lucide-react';
import { useState, type ReactNode, type SyntheticEvent } from 'react';
import type { Status } from '#shared/api/app';
import icon from '../../resources/icon.svg';
import { useAction } from '../app/action';
import { api } from '../app/api';
import { switchWorkspace } from '../app/workspace';
import { Button, type ButtonProps } from '../ui/Button';
import { Field } from '../ui/Field';
import { Notice } from '../ui/Notice';
import { RecoverButton } from '../vault/RecoverButton';
import { RestoreButton } from '../vault/RestoreButton';
import { useNewPassphrase } from '../vault/useNewPassphrase';

/** All that shows until the vault is open. Without `status`, `error` is why it could not be read. */
export function Welcome({ status, error }: { status?: Status; error?: string }): ReactNode {
  const problem = status ? status.database_problem : error;
  return (
    <main className="welcome">
      <img src={icon} alt="" />
      {problem ? (
        <DatabaseProblem problem={problem} />
      ) : (
        status && (status.vault === 'new' ? <Setup /> : <Unlock status={status} />)
      )}
    </main>
  );
}

function Setup(): ReactNode {
  const passphrase = useNewPassphrase('Passphrase');
  return (
    <>
      <h1>Welcome to Belay</h1>
      <p className="muted">
        An agent does the repeated work on your accounts. Belay checks the profile, proxy and account, and stops when in
        doubt.
      </p>
      <div className="card padded stack">
        <div>
          <h2>See it work first</h2>
          <p className="muted">
            A made-up ads site, a few accounts and a scripted model. It needs no key and no network.
          </p>
        </div>
        <PracticeButton variant="primary" />
      </div>
      <PassphraseForm submitLabel="Create the vault" variant="secondary" getPassphrase={passphrase.getValue}>
        <div>
          <h2>Set up your own workspace</h2>
          <p className="muted">This machine has no keychain, so a passphrase protects your secrets.</p>
        </div>
        {passphrase.fields}
      </PassphraseForm>
      <RestoreButton variant="ghost" />
    </>
  );
}

function Unlock({ status }: { status: Status }): ReactNode {
  const [passphrase, setPassphrase] = useState('');
  return (
    <>
      <h1>Unlock Belay</h1>
      {status.has_passphrase ? (
        <>
          <p className="muted">Your passphrase opens the vault that holds proxy logins, sign-ins and keys.</p>
          <PassphraseForm submitLabel="Unlock" variant="primary" getPassphrase={() => passphrase}>
            <Field label="Passphrase" type="password" required autoFocus value={passphrase} onChange={setPassphrase} />
          </PassphraseForm>
        </>
      ) : (
        <Notice tone="warn">
          The system’s keychain did not open the vault. If it is locked, unlock it and start Belay again.
        </Notice>
      )}
      <div className="card padded stack">
        <h2>{status.has_passphrase ? 'Forgot the passphrase?' : 'Was the keychain reset?'}</h2>
        <div className="columns">
          {status.recovery_key !== 'none' && <RecoverButton />}
          <RestoreButton />
        </div>
      </div>
      <PracticeButton variant="ghost" />
    </>
  );
}

function DatabaseProblem({ problem }: { problem: string }): ReactNode {
  return (
    <>
      <h1>This workspace cannot be opened</h1>
      <Notice tone="bad">{problem}</Notice>
      <div className="card padded stack">
        <p className="muted">
          Nothing was deleted. A restore keeps these files, and Belay then uses the restored workspace.
        </p>
        <RestoreButton variant="primary" />
      </div>
    </>
  );
}

export function PracticeButton({ variant }: Pick<ButtonProps, 'variant'>): ReactNode {
  const action = useAction();
  return (
    <>
      <Button
        variant={variant}
        icon={FlaskConical}
        busy={action.busy}
        onClick={() => action.run(() => switchWorkspace(true))}
      >
        Try the practice workspace
      </Button>
      <Notice tone="bad">{action.error}</Notice>
    </>
  );
}

interface PassphraseFormProps extends Pick<ButtonProps, 'variant' | 'children'> {
  submitLabel: string;
  getPassphrase: () => string;
}

function PassphraseForm({ submitLabel, variant, getPassphrase, children }: PassphraseFormProps): ReactNode {
  const action = useAction();
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    void action.run(async () => api.call('vault.unlock', { passphrase: getPassphrase() }));
  };
  return (
    <form className="card padded stack" onSubmit={submit}>
      {children}
      <Notice tone="bad">{action.error}</Notice>
      <Button type="submit" variant={variant} busy={action.busy}>
        {submitLabel}
      </Button>
    </form>
  );
}
