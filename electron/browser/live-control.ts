import type { Point } from '#shared/action';
import type { LiveInput, LiveState } from '#shared/live';
import type { Touched } from '#shared/routine-demonstration';
import { CALL_MS, ignore, orElse, within } from './deadline';
import { keyNamed } from './keys';
import { navigate, travel, webAddress } from './navigation';
import { type Parts, waitsForPerson } from './parts';
import { touchedBy } from './reading';
import { reach, toLocal } from './targets';
import { refuse } from './typing';

const STATE_PAUSE_MS = 30;
const QUESTION_MS = 1000;
const ACKNOWLEDGE_MS = 100;

/** The operator's side of the live view: their input, and the state that its tab strip and address bar show. */
export class LiveControl {
  readonly #listeners = new Set<(state: LiveState) => void>();
  #queue = Promise.resolve();
  #holder = new AbortController();
  #pointer: Point | undefined;
  #cursor = 'default';
  #published = '';
  #refresh: 'idle' | 'running' | 'again' = 'idle';

  constructor(private readonly parts: Parts) {
    parts.changes.listen(() => this.#schedule());
  }

  watch(listener: (state: LiveState) => void): Disposable {
    this.#listeners.add(listener);
    this.#published = '';
    this.#schedule();
    return { [Symbol.dispose]: () => void this.#listeners.delete(listener) };
  }

  async input(input: LiveInput): Promise<void> {
    await this.#inTurn((signal) => this.#apply(input, signal));
  }

  touch(input: LiveInput): Promise<Touched | null> {
    return this.#inTurn((signal) => touchedBy(this.parts.tabs.active, input, () => this.#apply(input, signal), signal));
  }

  #inTurn<Result>(work: (deadline: AbortSignal) => Promise<Result>): Promise<Result | null> {
    const { signal } = this.#holder;
    const applied = this.#queue.then(() => (signal.aborted ? null : within(CALL_MS, 'The input', [], work)));
    this.#queue = applied.then(ignore, ignore);
    return applied;
  }

  /** Input that is still waiting belongs to the holder who is leaving. */
  dropQueued(): void {
    this.#holder.abort();
    this.#holder = new AbortController();
  }

  stop(): void {
    this.#listeners.clear();
    this.dropQueued();
  }

  async #apply(input: LiveInput, signal: AbortSignal): Promise<void> {
    const { tabs } = this.parts;
    if (!('phase' in input) || input.phase === 'down' || (input.kind === 'mouse' && input.phase === 'up'))
      tabs.active.dataRequests.recordInput();
    switch (input.kind) {
      case 'navigate':
        // A slow site must not hold up the inputs that follow; the tab shows its own error page.
        navigate(this.parts, webAddress(input.url), AbortSignal.timeout(CALL_MS)).catch(ignore);
        return;
      case 'back':
      case 'forward':
      case 'reload':
        return travel(this.parts, input.kind, signal);
      case 'new_tab':
        await tabs.open('visible', signal);
        return;
      case 'switch_tab':
        return tabs.activate(tabs.at(input.index));
      case 'close_tab':
        return tabs.close(tabs.at(input.index), signal);
      case 'text':
        return this.#paste(input.text, signal);
      default: {
        if (tabs.active.dialog) return;
        const sent = this.#forward(input);
        // Chromium keeps the order, and answers a move only with the next frame.
        if (input.kind === 'wheel' || (input.kind === 'mouse' && input.phase === 'move')) sent.catch(ignore);
        else await orElse(sent, ACKNOWLEDGE_MS, undefined);
      }
    }
  }

  async #forward(input: LiveInput): Promise<void> {
    const { devices, session } = this.parts.tabs.active;
    if (input.kind === 'mouse') {
      const { x, y, phase, button, count, modifiers } = input;
      this.#pointer = { x, y };
      this.#schedule();
      if (phase === 'move' || button === 'none') await devices.move({ x, y }, modifiers);
      else await devices.button(phase, { x, y }, button, count, modifiers);
    } else if (input.kind === 'wheel') {
      await devices.wheel(input, input.dx, input.dy, input.modifiers);
    } else if (input.kind === 'key') {
      const { key, code, phase, modifiers } = input;
      await devices.key(phase, { key, code, keyCode: input.key_code || keyNamed(key).keyCode }, modifiers);
    } else if (input.kind === 'composition') {
      const { text } = input;
      await session.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    }
  }

  async #paste(text: string, signal: AbortSignal): Promise<void> {
    const tab = this.parts.tabs.active;
    const paste = async (): Promise<void> => {
      const { frame, token } = await reach(tab, null, signal);
      const entry = await frame.call('entryOf', token);
      signal.throwIfAborted();
      if (entry === 'value') refuse(await frame.call('setValue', token, text));
      // As a real paste does: in a one-line field, an inserted line break would submit the form.
      else
        await tab.devices.insert(
          entry === 'lines' ? text : text.replace(/(?<![\r\n])[\r\n]+$/, '').replace(/[\r\n]+/g, ' '),
        );
    };
    await this.parts.changes.unless(
      () => tab.dialog !== null || (tab.navigating && waitsForPerson(this.parts)),
      paste(),
      signal,
    );
  }

  #schedule(): void {
    if (this.#listeners.size === 0) return;
    if (this.#refresh !== 'idle') {
      this.#refresh = 'again';
      return;
    }
    this.#refresh = 'running';
    const next = (): void => {
      const again = this.#refresh === 'again';
      this.#refresh = 'idle';
      if (again) this.#schedule();
    };
    void this.#publish()
      .catch(ignore)
      .finally(() => setTimeout(next, STATE_PAUSE_MS).unref());
  }

  async #publish(): Promise<void> {
    const { tabs } = this.parts;
    const tab = tabs.active;
    const visible = [...tabs.visible];
    // A tab's history has its present title, where its target keeps the one from before the page loaded.
    const [histories] = await Promise.all([
      Promise.all(visible.map(({ session }) => orElse(session.send('Page.getNavigationHistory'), QUESTION_MS, null))),
      orElse(this.#readCursor(), QUESTION_MS, undefined),
    ]);
    const active = Math.max(0, visible.indexOf(tab));
    const { entries = [], currentIndex = 0 } = histories[active] ?? {};
    const state: LiveState = {
      tabs: visible.map(({ id, page }, index) => {
        const history = histories[index];
        const shown = history?.entries[history.currentIndex] ?? tabs.targets.get(id);
        return { url: shown?.url ?? page.url(), title: shown?.title ?? '' };
      }),
      active_tab: active,
      loading: tab.loading,
      can_go_back: currentIndex > 0,
      can_go_forward: currentIndex < entries.length - 1,
      cursor: this.#cursor,
    };
    const serialised = JSON.stringify(state);
    if (serialised === this.#published) return;
    this.#published = serialised;
    for (const listener of this.#listeners) listener(state);
  }

  async #readCursor(): Promise<void> {
    const pointer = this.#pointer;
    const tab = this.parts.tabs.active;
    this.#pointer = undefined;
    if (!pointer || tab.dialog || tab.navigating) return;
    const { frame, placement } = await reach(tab, pointer, AbortSignal.timeout(QUESTION_MS));
    this.#cursor = await frame.call('cursorAt', toLocal(pointer, placement));
  }
}
