import { useRef, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import type { Point, Size } from '#shared/action';
import { matchesKeys } from '../ui/keys';
import type { SendInput } from './input';

const BUTTONS = ['left', 'middle', 'right'] as const;
/** The key code of every key that an input method takes for itself. */
const COMPOSING = 229;

interface Props {
  viewport: Size;
  cursor: string | undefined;
  send: SendInput;
  autoFocus: boolean;
  /** The keyboard's way out of the page. */
  onLeave: () => void;
}

function modifiersOf(event: MouseEvent | KeyboardEvent): number {
  return (event.altKey ? 1 : 0) | (event.ctrlKey ? 2 : 0) | (event.metaKey ? 4 : 0) | (event.shiftKey ? 8 : 0);
}

/** Lies over the live page and forwards what the operator does. Its hidden text field receives keys, pastes and input methods. */
export function InputSurface({ viewport, cursor, send, autoFocus, onLeave }: Props): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);

  function pointOf(event: MouseEvent): Point & { modifiers: number } {
    const box = event.currentTarget.getBoundingClientRect();
    return {
      x: ((event.clientX - box.left) * viewport.width) / box.width,
      y: ((event.clientY - box.top) * viewport.height) / box.height,
      modifiers: modifiersOf(event),
    };
  }

  const mouse = (phase: 'down' | 'up' | 'move') => (event: MouseEvent) => {
    event.preventDefault();
    const button = phase === 'move' ? (event.buttons & 1 ? 'left' : 'none') : BUTTONS[event.button];
    if (button) send({ kind: 'mouse', phase, button, count: event.detail, ...pointOf(event) });
    if (phase !== 'down' || !field.current) return;
    // An input method shows its candidates beside the focused field.
    Object.assign(field.current.style, {
      left: `${event.nativeEvent.offsetX}px`,
      top: `${event.nativeEvent.offsetY}px`,
    });
    field.current.focus({ preventScroll: true });
  };

  const key = (phase: 'down' | 'up') => (event: KeyboardEvent) => {
    const pressed = (...all: string[]): boolean => all.some((keys) => matchesKeys(event.nativeEvent, keys));
    if (pressed('Mod+.', 'Mod+K')) return;
    event.stopPropagation();
    if (event.keyCode === COMPOSING || event.key === 'Dead' || pressed('Mod+V', 'Mod+Shift+V', 'Shift+Insert')) return;
    event.preventDefault();
    if (pressed('Mod+L', 'F6')) return onLeave();
    if (phase === 'down' && pressed('Mod+C', 'Mod+X')) send('copy');
    send({
      kind: 'key',
      phase,
      key: event.key,
      code: event.code,
      key_code: event.keyCode,
      modifiers: modifiersOf(event),
    });
  };

  function commit(element: HTMLTextAreaElement): void {
    send(element.value ? { kind: 'text', text: element.value } : { kind: 'composition', text: '' });
    element.value = '';
  }

  return (
    <div
      className="input-surface"
      // A page's own cursor image would be fetched by the console, so only the keyword after it is used.
      style={{ cursor: cursor?.match(/[a-z-]+$/)?.[0] }}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={mouse('down')}
      onMouseUp={mouse('up')}
      onMouseMove={mouse('move')}
      onContextMenu={(event) => event.preventDefault()}
      onWheel={(event) => send({ kind: 'wheel', dx: event.deltaX, dy: event.deltaY, ...pointOf(event) })}
    >
      <textarea
        ref={field}
        aria-label="Keyboard input to the page. F6 leaves it."
        autoFocus={autoFocus}
        spellCheck={false}
        onKeyDown={key('down')}
        onKeyUp={key('up')}
        onInput={(event) => event.nativeEvent.isComposing || commit(event.currentTarget)}
        onCompositionUpdate={(event) => send({ kind: 'composition', text: event.data })}
        onCompositionEnd={(event) => commit(event.currentTarget)}
      />
    </div>
  );
}
