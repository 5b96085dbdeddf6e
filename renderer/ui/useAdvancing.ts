import { useState } from 'react';

/** The chosen item of a list. When it leaves the list, the one that moves into its place is chosen. */
export function useAdvancing<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  firstKey?: string,
): [Item | undefined, (item: Item) => void] {
  const [chosen, setChosen] = useState({ key: firstKey, index: 0 });
  const found = items.findIndex((item) => keyOf(item) === chosen.key);
  const index = found >= 0 ? found : Math.min(chosen.index, items.length - 1);
  const item = items[index];
  if (item && (keyOf(item) !== chosen.key || index !== chosen.index)) setChosen({ key: keyOf(item), index });
  return [item, (next) => setChosen({ key: keyOf(next), index })];
}
