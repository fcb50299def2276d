// Rows unmount as the reader scrolls, so a sent message that is being edited is kept here.
import { useSyncExternalStore } from 'react';
import { goBack } from './rewind';
import { Store } from './store';

export interface Edit {
  text: string;
  /** The editor is asking the user, or the room is at work. */
  isSending?: boolean;
}

/** By the id of the message, which is that of its turn. */
const edits = new Store<ReadonlyMap<string, Edit>>(new Map());

export function useEdit(turn: string): Edit | undefined {
  return useSyncExternalStore(edits.subscribe, () => edits.get().get(turn));
}

export function changeEdit(turn: string, change: Partial<Edit>): void {
  const all = edits.get();
  edits.set(new Map(all).set(turn, { text: '', ...all.get(turn), ...change }));
}

export function closeEdit(turn: string): void {
  edits.set(new Map([...edits.get()].filter(([each]) => each !== turn)));
}

/** The edit stays open unless the room has taken the very text that it holds. */
export async function sendEdit(scope: string, turn: string): Promise<void> {
  const edit = edits.get().get(turn);
  if (!edit || edit.isSending) {
    return;
  }
  const { text } = edit;
  changeEdit(turn, { isSending: true });
  try {
    const isDone = await goBack(scope, { kind: 'edit', turn, text });
    if (isDone && edits.get().get(turn)?.text === text) {
      closeEdit(turn);
    }
  } finally {
    if (edits.get().has(turn)) {
      changeEdit(turn, { isSending: false });
    }
  }
}
