// Rows unmount as the reader scrolls, so what the reader opened or closed is kept here.
import { useSyncExternalStore } from 'react';
import { Store } from './store';

export interface RowChoice {
  /** Absent until the reader chooses, and until then the row decides for itself. */
  isOpen?: boolean;
  /** The row shows all of its output and of its diffs. */
  isUnclipped?: boolean;
}

const NO_CHOICE: RowChoice = {};

const choices = new Store<ReadonlyMap<string, RowChoice>>(new Map());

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

/** Whether a row is open, and a way to toggle it. The default holds until the reader chooses. */
export function useDisclosure(id: string, isOpenByDefault: boolean): [boolean, () => void] {
  const { isOpen = isOpenByDefault } = useRowChoice(id);
  return [isOpen, () => chooseForRow(id, { isOpen: !isOpen })];
}
