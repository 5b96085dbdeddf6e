import { create } from 'zustand';
import type { Place } from '#shared/api/shell';

export const usePlace = create<Place>(() => ({ screen: 'live' }));

export function go(place: Place): void {
  // A field that saves when it is left would not hear of being removed with its screen.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  usePlace.setState(place, true);
}
