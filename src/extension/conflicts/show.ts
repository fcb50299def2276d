import * as vscode from 'vscode';
import type { Panels } from '../panel/panels';
import { findConversation } from '../rooms/address';
import { conflictsOf, MOST_CARDS, scopesOf, type OpenConflict } from './open-conflict';

export const RESOLVE_COMMAND = 'quipu.resolveConflict';

/** Goes to the card of a single conflict. Several are listed, as is one that has no card. */
export async function showConflicts(panels: Panels, conflicts: OpenConflict[]): Promise<void> {
  const only = conflicts.length === 1 ? conflicts[0] : undefined;
  const addresses = only
    ? scopesWithCard(only).map((scope) => ({ room: only.room.id, scope }))
    : [];
  const address = addresses.find((each) => panels.isInSight(each)) ?? addresses[0];
  if (only && address) {
    await panels.show(address, { kind: 'conflict', conflict: only.conflict.id });
  } else {
    await vscode.commands.executeCommand(RESOLVE_COMMAND);
  }
}

function scopesWithCard({ room: { view }, conflict }: OpenConflict): string[] {
  return scopesOf(conflict).filter((scope) => {
    const cards = view && findConversation(view, scope) ? conflictsOf(view, scope) : [];
    return cards.slice(0, MOST_CARDS).some(({ id }) => id === conflict.id);
  });
}
