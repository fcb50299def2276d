import type { DraftAttachment } from '../../ledger/attachment';
import type { Speaker } from '../../ledger/discord-patches';
import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import { understand, type Hash } from '../../ledger/record';
import { reasonsFor } from '../../ledger/why';

/** These bring their content along. The other kinds name something on the owner's machine. */
const BROUGHT_ALONG: DraftAttachment['kind'][] = ['text', 'image'];

/** A turn that takes in several things is a guest's if any of them is. */
export function guestAmong(causes: { guest?: Speaker }[]): Speaker | undefined {
  return causes.find(({ guest }) => guest)?.guest;
}

/** For a cause that does not say so itself, such as a knot's run: the guest of a turn behind it. */
export async function guestBehind(ledger: Ledger, cause: Hash): Promise<Speaker | undefined> {
  await ledger.flush();
  const seen = new Set<Hash>();
  let due = [cause];
  while (due.length > 0) {
    due.forEach((hash) => seen.add(hash));
    const entries = await ledger.store.get(due);
    const records = entries.flatMap((entry) => understand(entry) ?? []);
    const guest = guestAmong(
      records.flatMap((record) => (record.verb === 'turn.prompted' ? record.patch : [])),
    );
    if (guest) {
      return guest;
    }
    // A prompt answers for all that led to it.
    const reasons = entries.filter(({ verb }) => verb !== 'turn.prompted').flatMap(reasonsFor);
    due = [...new Set(reasons)].filter((hash) => !seen.has(hash));
  }
  return undefined;
}

/** Throws for a message that a guest may not send. */
export function checkGuestMessage({ id, name }: Speaker, attachments: DraftAttachment[]): void {
  // The id is the name of an actor, and none of the room's own has a colon.
  if (!/^[a-z]+:\S+$/.test(id)) {
    throw new Error(
      `A speaker’s id must say where it is from, as "discord:123" does. It is "${id}".`,
    );
  }
  const local = attachments.find(({ kind }) => !BROUGHT_ALONG.includes(kind));
  if (local) {
    throw new Error(
      `${name} is a guest, and can attach only texts and images, not a ${local.kind}.`,
    );
  }
}

/** How many messages in a row other people's agents have sent to a conversation, with a new one. */
export async function hopsOfPeer({ store, home }: Ledger, scope: string): Promise<number> {
  const last = await readLatest(store, { home, channel: scope, verbs: ['channel.message'] });
  return 1 + (last?.verb === 'channel.message' ? (last.patch.hops ?? 0) : 0);
}
