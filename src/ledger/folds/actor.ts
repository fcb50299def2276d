/** Actors are written `name@home`: `owner@3f2a…`, `quipu@3f2a…` or an agent's id. */
export function homeOf(actor: string): string {
  return actor.slice(actor.lastIndexOf('@') + 1);
}

export function nameOf(actor: string): string {
  return actor.slice(0, actor.lastIndexOf('@'));
}

/**
 * Whether the owner of the record's own home has made it. A member owns their machine and what runs
 * there, whichever role the roster leaves them in the room.
 */
export function isByItsOwner(record: { actor: string; role: string; synced?: boolean }): boolean {
  return record.synced ? nameOf(record.actor) === 'owner' : record.role === 'owner';
}
