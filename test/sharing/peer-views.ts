import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findPeerConversation } from '../../src/room/peers/find';
import type { Peer } from '../support/peers';
import { knot, profile } from '../support/rig';
import { Chat, until, type Site } from '../support/room';

/** Another's conversation as a peer's view has it just now. */
export function seenBy(peer: Peer, { scope }: { scope: string }) {
  return findPeerConversation(peer.view, scope)?.conversation;
}

/** Waits for another's conversation to arrive, and watches it from this side. */
export async function watchLive(peer: Peer, chat: { scope: string }): Promise<Chat> {
  await until(() => seenBy(peer, chat));
  return Chat.watch(peer.room, chat.scope);
}

/** The same, where records are carried by hand. */
export async function follow(peer: Peer, host: Peer, chat: { scope: string }): Promise<Chat> {
  await peer.pull(host);
  return watchLive(peer, chat);
}

/** The same rig in each folder, as in the clones of a repository. A run lasts until it is stopped. */
export function writeRig(site: Site): void {
  const files = { ...profile(), ...knot('review', 'in', ['wait']), 'in/a.md': 'A strand.' };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(site.file(name)), { recursive: true });
    writeFileSync(site.file(name), text);
  }
}

/** Answers once the run has its conversation. */
export async function runKnot(peer: Peer): Promise<{ id: string; scope: string }> {
  const { room, site } = peer;
  writeRig(site);
  await room.run({ type: 'loadRig' });
  await room.run({ type: 'enableRig', consent: peer.view.rig.active.consent?.token });
  const files = [site.file('in/a.md')];
  await room.run({ type: 'runKnot', loom: 'main-loom', knot: 'review', files });
  const { id, scope } = await until(() => peer.view.rig.active.queue.find((run) => run.scope));
  return { id, scope };
}
