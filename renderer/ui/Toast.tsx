import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { Button, IconButton } from './Button';

const SHOWN_MILLISECONDS = 8000;
const MAX_TOASTS = 3;

interface ToastOptions {
  /** A `bad` one stays until it is dismissed. */
  tone?: 'bad';
  /** Such as `{ title: 'Undo', run }`. */
  action?: { title: string; run: () => void };
}

const useToasts = create<{ toasts: (ToastOptions & { text: string })[] }>(() => ({ toasts: [] }));

function dismiss(shown: ToastOptions): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== shown) }));
}

export function toast(text: string, options: ToastOptions = {}): void {
  const shown = { text, ...options };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text), shown].slice(-MAX_TOASTS),
  }));
  if (!options.tone) setTimeout(() => dismiss(shown), SHOWN_MILLISECONDS);
}

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts" role="status">
      {toasts.map((shown) => (
        <div key={shown.text} className="toast" data-tone={shown.tone}>
          <span className="grow">{shown.text}</span>
          {shown.action && (
            <Button
              onClick={() => {
                dismiss(shown);
                shown.action?.run();
              }}
            >
              {shown.action.title}
            </Button>
          )}
          <IconButton label="Dismiss" icon={X} onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}
