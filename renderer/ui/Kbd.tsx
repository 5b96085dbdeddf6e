import type { ReactNode } from 'react';
import { IS_MAC } from './keys';

const SIGNS: Record<string, string> = {
  Mod: IS_MAC ? '⌘' : 'Ctrl',
  Shift: '⇧',
  Enter: '↵',
  Escape: 'Esc',
  ArrowLeft: '←',
  ArrowRight: '→',
};

export function Kbd({ keys }: { keys: string }): ReactNode {
  const signs = keys.split('+').map((key) => SIGNS[key] ?? key);
  return <kbd aria-hidden>{signs.join(' ')}</kbd>;
}
