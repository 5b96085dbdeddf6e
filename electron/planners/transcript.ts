/** With the turn being sent, the model sees the last three screenshots. */
const TURNS_WITH_SCREENSHOTS = 2;

interface Pruning<Item> {
  withoutScreenshot: (item: Item) => Item;
  /** Pruning changes the start of the request, which spoils a prompt cache. This many turns may pile up first. */
  slack?: number;
  /** Applied to every item after a pruning, for what cannot survive a change to the items before it. */
  afterPruning?: (item: Item) => Item;
}

/** The history that is sent again on each turn when the vendor does not keep it. */
export class Transcript<Item> {
  readonly #pruning: Pruning<Item>;
  readonly #old: Item[] = [];
  #recent: Item[][] = [];

  constructor(pruning: Pruning<Item>) {
    this.#pruning = pruning;
  }

  followedBy(items: Item[]): Item[] {
    return [...this.#old, ...this.#recent.flat(), ...items];
  }

  add(turn: Item[]): void {
    const { withoutScreenshot, slack = 0, afterPruning = (item: Item): Item => item } = this.#pruning;
    if (this.#recent.push(turn) <= TURNS_WITH_SCREENSHOTS + slack) return;
    this.#recent = this.#recent.map((items) => items.map(afterPruning));
    const aged = this.#recent.splice(0, this.#recent.length - TURNS_WITH_SCREENSHOTS);
    this.#old.push(...aged.flat().map(withoutScreenshot));
  }
}
