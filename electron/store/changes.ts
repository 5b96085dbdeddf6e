import type { Area } from '#shared/api/app';

const COALESCE_MILLISECONDS = 25;

/** Tells subscribers which areas changed, at most once per short while. No timer runs while nothing changes. */
export class Changes {
  readonly #listeners = new Set<(areas: Area[]) => void>();
  readonly #pending = new Set<Area>();

  touch(...areas: Area[]): void {
    if (this.#pending.size === 0) setTimeout(() => this.#flush(), COALESCE_MILLISECONDS).unref();
    for (const area of areas) this.#pending.add(area);
  }

  #flush(): void {
    const areas = [...this.#pending];
    this.#pending.clear();
    for (const listener of this.#listeners) listener(areas);
  }

  listen(listener: (areas: Area[]) => void, until: AbortSignal): void {
    if (until.aborted) return;
    this.#listeners.add(listener);
    until.addEventListener('abort', () => this.#listeners.delete(listener), { once: true });
  }
}
