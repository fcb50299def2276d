import type { Draft } from '../protocol/agent-editor';

/** The draft in another folder, whose name it takes unless it has one that the user gave it. */
export function withFolder(draft: Draft, folder: string): Draft {
  if (draft.isNameOwn && draft.name.trim() !== '') {
    return { ...draft, folder };
  }
  const parts = folder.trim().split(/[/\\]/);
  const last = parts.findLast((part) => part !== '') ?? '';
  const name = /^(\.\.?|~)$/.test(last) ? '' : last;
  return { ...draft, folder, name, isNameOwn: false };
}
