import { useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import type { Point, Size } from '#shared/action';
import type { SendInput } from './input';

const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface Pointing {
  /** What to point at, such as "Point at the account name". */
  label: string;
  onPoint: (point: Point) => void;
  onCancel: () => void;
}

/** Lies over the live page in place of the input surface: a click names a place, and the page never gets it. */
export function PointingSurface({
  label,
  onPoint,
  onCancel,
  viewport,
  send,
}: Pointing & { viewport: Size; send: SendInput }): ReactNode {
  const [aim, setAim] = useState<Point>();

  function pointOf(event: MouseEvent): Point {
    const box = event.currentTarget.getBoundingClientRect();
    return {
      x: ((event.clientX - box.left) * viewport.width) / box.width,
      y: ((event.clientY - box.top) * viewport.height) / box.height,
    };
  }

  function press(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (event.key === 'Escape') onCancel();
    else if (!step) return;
    event.preventDefault();
    if (!step) return;
    const { x, y } = aim ?? { x: viewport.width / 2, y: viewport.height / 2 };
    const pixels = event.shiftKey ? 80 : 8;
    setAim({
      x: Math.min(Math.max(x + step[0] * pixels, 0), viewport.width - 1),
      y: Math.min(Math.max(y + step[1] * pixels, 0), viewport.height - 1),
    });
  }

  function choose(event: MouseEvent): void {
    // A click that a key made has no place of its own.
    const point = event.detail > 0 ? pointOf(event) : aim;
    if (point) onPoint(point);
  }

  return (
    <button
      type="button"
      className="pointing-surface"
      aria-label={label}
      autoFocus
      onClick={choose}
      onKeyDown={press}
      onWheel={(event) => send({ kind: 'wheel', dx: event.deltaX, dy: event.deltaY, modifiers: 0, ...pointOf(event) })}
    >
      <span className="pointing-hint">{label}. Click it, or use the arrows and Enter. Esc cancels.</span>
      {aim && (
        <span
          className="mark-point"
          style={{ left: `${(100 * aim.x) / viewport.width}%`, top: `${(100 * aim.y) / viewport.height}%` }}
        />
      )}
    </button>
  );
}
