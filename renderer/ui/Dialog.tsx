import { X } from 'lucide-react';
import { useEffect, useId, useRef, type KeyboardEvent, type ReactNode, type SyntheticEvent } from 'react';
import type { CallOptions } from '#shared/api/client';
import { useAction } from '../app/action';
import { Button, IconButton } from './Button';
import { matchesKeys } from './keys';
import { Notice } from './Notice';
import { Progress } from './Progress';

interface ModalProps {
  title: string;
  onClose: () => void;
  size?: 'small' | 'medium' | 'large';
  children: ReactNode;
}

/** A modal with a title, open for as long as it is rendered. Focus starts on `[data-autofocus]` or the first field. */
export function Modal({ title, onClose, size = 'small', children }: ModalProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    const element = dialog.current;
    element?.showModal();
    const find = (selector: string): HTMLElement | null | undefined => element?.querySelector<HTMLElement>(selector);
    (find('[data-autofocus]') ?? find('input, textarea, select') ?? find('form') ?? element)?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  const cancel = (event: SyntheticEvent): void => {
    // A file input's own `cancel` event bubbles here too.
    if (event.target !== dialog.current) return;
    event.preventDefault();
    onClose();
  };
  return (
    <dialog ref={dialog} className="dialog" data-size={size} aria-labelledby={titleId} tabIndex={-1} onCancel={cancel}>
      <div className="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <IconButton label="Close" icon={X} onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface DialogProps extends ModalProps {
  submitLabel: string;
  /** The dialog closes when this resolves, unless to `false`, and shows the error when it rejects. */
  onSubmit: (options: CallOptions) => Promise<unknown>;
  submitDisabled?: boolean;
  /** Enter alone does not submit it. */
  destructive?: boolean;
  /** Shown at the start of the footer. */
  footer?: ReactNode;
}

/** A form in a modal. Cancel also cancels the work under way. */
export function Dialog({
  submitLabel,
  onSubmit,
  submitDisabled,
  destructive,
  footer,
  children,
  ...modal
}: DialogProps): ReactNode {
  const action = useAction();
  const close = (): void => {
    action.cancel();
    modal.onClose();
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    void action.run(async (options) => (await onSubmit(options)) === false || modal.onClose());
  };
  const press = (event: KeyboardEvent<HTMLFormElement>): void => {
    const deliberate = matchesKeys(event.nativeEvent, 'Mod+Enter');
    const inField = event.key === 'Enter' && event.target instanceof HTMLInputElement;
    if (deliberate || (destructive && inField)) event.preventDefault();
    if (deliberate && !submitDisabled) event.currentTarget.requestSubmit();
  };
  return (
    <Modal {...modal} onClose={close}>
      <form onSubmit={submit} onKeyDown={press} tabIndex={-1}>
        <div className="dialog-body">{children}</div>
        <Notice tone="bad">{action.error}</Notice>
        <div className="dialog-foot">
          <div className="grow">
            {action.progress ? <Progress label="Working" progress={action.progress} /> : footer}
          </div>
          <Button onClick={close}>Cancel</Button>
          <Button
            type="submit"
            keys="Mod+Enter"
            variant={destructive ? 'danger' : 'primary'}
            busy={action.busy}
            disabled={submitDisabled}
          >
            {submitLabel}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
