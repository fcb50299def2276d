// Rows unmount as the reader scrolls, so what the reader opened or closed is kept here.
import { useState, useSyncExternalStore } from 'react';
import { Store, useStore } from './store';

export interface RowChoice {
  /** Absent until the reader chooses, and until then the row decides for itself. */
  isOpen?: boolean;
  /** The row shows all of its output and of its diffs. */
  isUnclipped?: boolean;
}

const NO_CHOICE: RowChoice = {};

const choices = new Store<ReadonlyMap<string, RowChoice>>(new Map());

export const isScrolledUpStore = new Store(false);

export function chooseForRow(id: string, choice: RowChoice): void {
  const all = choices.get();
  choices.set(new Map(all).set(id, { ...all.get(id), ...choice }));
}

/** Shows all that a row holds, so that a match in it can be seen. */
export function openRow(id: string): void {
  chooseForRow(id, { isOpen: true, isUnclipped: true });
}

export function useRowChoice(id: string): RowChoice {
  return useSyncExternalStore(choices.subscribe, () => choices.get().get(id) ?? NO_CHOICE);
}

/**
 * Whether a row is open, and a way to toggle it. The default holds until the reader chooses, but a
 * row does not close by itself under a reader who has scrolled up, and may be in the middle of it.
 */
export function useDisclosure(id: string, isOpenByDefault: boolean): [boolean, () => void] {
  const isScrolledUp = useStore(isScrolledUpStore);
  const [wasOpen, setWasOpen] = useState(isOpenByDefault);
  const staysOpen = isOpenByDefault || (wasOpen && isScrolledUp);
  if (staysOpen !== wasOpen) {
    setWasOpen(staysOpen);
  }
  const { isOpen = staysOpen } = useRowChoice(id);
  return [isOpen, () => chooseForRow(id, { isOpen: !isOpen })];
}
