import { claimOf, type Entry, type Interaction } from '../../ledger/record';

/** Whether the story is complete without it, because other lines say as much. */
export function isBookkeeping(record: Interaction | undefined): boolean {
  switch (record?.verb) {
    case 'agent.identity':
    case 'agent.reactivated':
    case 'scope.opened':
    case 'scope.titled':
    case 'image.added':
    case 'turn.metered':
    case 'shell.printed':
    case 'tool.updated':
    case 'tool.asked':
    case 'blob.added':
    case 'workspace.read':
    case 'workspace.told':
    case 'workspace.written':
    case 'workspace.changed':
    case 'conflict.closed':
    case 'offer.taken':
    case 'inbox.delivered':
    case 'knowledge.cited':
    case 'talk.taken':
    case 'rig.selected':
    case 'run.started':
    case 'watch.delivered':
    case 'watch.closed':
    case 'discord.mirrored':
    case 'discord.posting':
    case 'discord.posted':
    case 'discord.identified':
    case 'discord.opened':
    case 'discord.closed':
    case 'discord.admitted':
    case 'discord.read':
    case 'discord.offered':
      return true;
    case 'run.ended':
      return record.patch.outcome === 'replaced';
    case 'run.committed':
      return !record.patch.commit && !record.patch.error && record.patch.leftOut.length === 0;
    case 'workspace.edit':
      // A rename is told once, under the new name.
      return record.patch.source === 'baseline' || record.patch.movedTo !== undefined;
    case 'inbox.noted':
      return record.patch.outcome !== 'overridden';
    case 'knowledge.told':
      return record.patch.notes.every(({ as }) => as !== 'stale');
    case 'session.started':
      return !record.patch.primed;
    case 'turn.prompted':
      return !record.patch.again;
    case 'turn.said':
    case 'turn.thought':
    case 'turn.quoted':
      return record.patch.offset > 0;
    case 'turn.planned':
      return record.patch.revision > 1;
    case 'tool.classified':
      return record.patch.verdict !== 'deny';
    default:
      return false;
  }
}

/** The same for an entry. One that intrudes is always told, and a newcomer's only as any other is. */
export function isRoutine(entry: Entry): boolean {
  const isGrave = entry.unverified === 'intrusion' || entry.unverified === 'roster';
  return !isGrave && isBookkeeping(claimOf(entry));
}

/** Whether it is an edit that the owner made in the editor. */
export function isTyped(record: Interaction | undefined): boolean {
  return record?.verb === 'workspace.edit' && ['saved', 'typed'].includes(record.patch.source);
}
