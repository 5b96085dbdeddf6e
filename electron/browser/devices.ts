import type { CDPSession } from 'playwright-core';
import type { Point } from '#shared/action';
import { ignore } from './deadline';
import { bitOf, commandsFor, isCharacter, type Key, MODIFIER_BITS } from './keys';

export type Button = 'left' | 'middle' | 'right';

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** Not key code 229: that marks a composition, during which editors do not copy their text into the form. */
const TEXT_KEY: Key = { key: 'Unidentified', code: '', keyCode: 0 };
const OFF_PAGE = { x: -1, y: -1 };

/** A tab's mouse and keyboard. Every method sends at once, in order, and resolves when the page has handled it. */
export class Devices {
  readonly #keys = new Map<string, Key>();
  readonly #buttons = new Set<Button>();
  #pointer: Point = { x: 0, y: 0 };

  constructor(private readonly session: CDPSession) {}

  get modifiers(): number {
    return this.#keys.values().reduce((bits, { key }) => bits | bitOf(key), 0);
  }

  isPointerAt({ x, y }: Point): boolean {
    return this.#pointer.x === x && this.#pointer.y === y;
  }

  async move(point: Point, modifiers = this.modifiers): Promise<void> {
    const [button = 'none' as const] = this.#buttons;
    await this.session.send('Input.dispatchMouseEvent', {
      type: 'mouseMoved',
      ...this.#mouse(point, modifiers),
      button,
    });
  }

  async button(
    phase: 'down' | 'up',
    point: Point,
    button: Button,
    clickCount: number,
    modifiers = this.modifiers,
  ): Promise<void> {
    if (phase === 'down') this.#buttons.add(button);
    else this.#buttons.delete(button);
    const type = phase === 'down' ? 'mousePressed' : 'mouseReleased';
    await this.session.send('Input.dispatchMouseEvent', { type, ...this.#mouse(point, modifiers), button, clickCount });
  }

  /** Sent together: a move alone would wait for the next frame. */
  async click(point: Point, button: Button = 'left', count = 1, modifiers = this.modifiers): Promise<void> {
    const sent = [this.move(point, modifiers)];
    for (let click = 1; click <= count; click++) {
      sent.push(
        this.button('down', point, button, click, modifiers),
        this.button('up', point, button, click, modifiers),
      );
    }
    await Promise.all(sent);
  }

  async wheel(point: Point, deltaX: number, deltaY: number, modifiers = this.modifiers): Promise<void> {
    await this.session.send('Input.dispatchMouseEvent', {
      type: 'mouseWheel',
      ...this.#mouse(point, modifiers),
      deltaX,
      deltaY,
    });
  }

  async key(phase: 'down' | 'up', pressed: Key, heldModifiers?: number): Promise<void> {
    const { key, code, keyCode } = pressed;
    if (phase === 'down') this.#keys.set(code || key, pressed);
    else this.#keys.delete(code || key);
    const modifiers = heldModifiers ?? this.modifiers;
    const text = phase === 'down' ? textOf(key, modifiers) : '';
    await this.session.send('Input.dispatchKeyEvent', {
      type: phase === 'up' ? 'keyUp' : text ? 'keyDown' : 'rawKeyDown',
      key,
      code,
      windowsVirtualKeyCode: keyCode,
      // With these, Chromium would take the character of AltGr or Option for a shortcut.
      modifiers: text && isCharacter(key) ? modifiers & MODIFIER_BITS.Shift : modifiers,
      text,
      commands: phase === 'down' ? commandsFor(pressed, modifiers) : [],
    });
  }

  async chord(keys: Key[]): Promise<void> {
    const held = keys.reduce((bits, { key }) => bits | bitOf(key), this.modifiers);
    // A planner writes Control+A for the key that a keyboard reports as `a`.
    const cased = keys.map((each) => {
      if (held === 0 || !each.code.startsWith('Key')) return each;
      return { ...each, key: held & MODIFIER_BITS.Shift ? each.key.toUpperCase() : each.key.toLowerCase() };
    });
    await Promise.all([
      ...cased.map((key) => this.key('down', key)),
      ...cased.toReversed().map((key) => this.key('up', key)),
    ]);
  }

  async insert(text: string): Promise<void> {
    await this.session.send('Input.insertText', { text });
  }

  /** Inserts `text` in one input event, between the events of a key that has no character. Pages may wait for keys. */
  async insertAsKey(text: string): Promise<void> {
    await Promise.all([this.key('down', TEXT_KEY), this.insert(text), this.key('up', TEXT_KEY)]);
  }

  /** Buttons come up off the page, so that letting go is neither a click nor a drop. */
  async release(): Promise<void> {
    const cancelled = this.#buttons.size > 0 ? [this.session.send('Input.cancelDragging').catch(ignore)] : [];
    await Promise.all([
      ...cancelled,
      ...[...this.#buttons].map((button) => this.button('up', OFF_PAGE, button, 0)),
      ...[...this.#keys.values()].map((key) => this.key('up', key)),
    ]);
  }

  #mouse({ x, y }: Point, modifiers: number): Point & { modifiers: number; buttons: number } {
    this.#pointer = { x, y };
    return { x, y, modifiers, buttons: this.#buttons.values().reduce((bits, button) => bits | BUTTON_BITS[button], 0) };
  }
}

function textOf(key: string, modifiers: number): string {
  const { Alt, Control, Meta, Shift } = MODIFIER_BITS;
  const chord = modifiers & ~Shift;
  if (key === 'Enter') return chord & (Control | Meta | Alt) ? '' : '\r';
  const composed = (chord === Alt || chord === (Alt | Control)) && !/^[a-z0-9]$/i.test(key);
  return isCharacter(key) && (chord === 0 || composed) ? key : '';
}
