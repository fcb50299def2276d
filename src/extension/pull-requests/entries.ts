import type { FolderRoom } from '../rooms/folder-room';

/** One pull request, with all the agents of the window that have it. */
export interface Entry {
  url: string;
  /** When it was first seen. */
  time: number;
  owners: { room: FolderRoom; id: string; name: string }[];
}

/** Newest first. */
export function entriesIn(rooms: readonly FolderRoom[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const room of rooms) {
    const { agents = [], formerAgents = [], pullRequests = [] } = room.view ?? {};
    for (const { url, agent: id, position } of pullRequests) {
      const entry = entries.get(url) ?? { url, time: position.time, owners: [] };
      const name = [...agents, ...formerAgents].find((agent) => agent.id === id)?.name ?? id;
      entry.time = Math.min(entry.time, position.time);
      entry.owners.unshift({ room, id, name });
      entries.set(url, entry);
    }
  }
  return [...entries.values()].sort((a, b) => b.time - a.time);
}

export async function removeEntry(
  { url, owners }: Entry,
  { isMerged = false } = {},
): Promise<void> {
  for (const room of new Set(owners.map((owner) => owner.room))) {
    await (await room.open()).run({ type: 'removePullRequest', url, isMerged });
  }
}
