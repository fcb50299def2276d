import { homeOf } from '../../ledger/folds/actor';
import type { Ledger, Statement } from '../../ledger/ledger';
import { memberArtifact, PIN_ARTIFACT, type Pin } from '../../ledger/members/patches';
import { portable } from '../../ledger/portable';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL, understand, type Entry, type Hash } from '../../ledger/record';
import { ownFaults } from '../../ledger/verify';
import { OWNER } from '../authors';
import { newId } from '../ids';
import { checkedName } from './names';

/**
 * Makes the record that a new shared room begins with, to be offered to the database. It pins
 * nothing, since another machine may get there first: join with the one that the database keeps.
 */
export async function recordFounding(ledger: Ledger, room: string): Promise<Entry> {
  const hash = await recordOn(ledger, `sharing:${newId()}`, {
    verb: 'sharing.founded',
    patch: { room },
  });
  const [entry] = await ledger.store.get([hash]);
  if (!entry) {
    throw new Error(`The ledger has lost the record ${hash}.`);
  }
  return portable(entry);
}

/** What to pin for a founding record. Undefined if the entry is none, or fails its checks. */
export function pinOf(entry: Entry): Pin | undefined {
  const record = understand(portable(entry));
  return record?.verb === 'sharing.founded' && [...ownFaults(entry)].length === 0
    ? { room: record.patch.room, founder: homeOf(entry.actor), founding: entry.hash }
    : undefined;
}

/** Founds a shared room and joins it, as its founder. */
export async function foundSharedRoom(ledger: Ledger, room: string, name: string): Promise<Pin> {
  checkedName(name);
  await refuseAnother(ledger, { room });
  const { hash } = await recordFounding(ledger, room);
  const pin = { room, founder: ledger.home, founding: hash };
  await joinSharedRoom(ledger, pin, name);
  return pin;
}

/**
 * Pins the shared room and announces this home by `name`. Doing it again records nothing.
 * A second clone makes the same two records and keeps its own times, so its export differs in those.
 */
export async function joinSharedRoom(ledger: Ledger, pin: Pin, name: string): Promise<void> {
  checkedName(name);
  await refuseAnother(ledger, pin);
  if (!ledger.members.roster) {
    const { room, founder, founding } = pin;
    const patch = { room, founder, founding };
    await recordOn(ledger, PIN_ARTIFACT, { verb: 'sharing.joined', patch });
  }
  await announce(ledger, pin, checkedName(name));
}

/** What has come from it stays readable, and decides nothing any more. */
export async function leaveSharedRoom(ledger: Ledger): Promise<void> {
  await ledger.members.load();
  const { roster } = ledger.members;
  if (roster) {
    await recordOn(ledger, PIN_ARTIFACT, { verb: 'sharing.left', patch: { room: roster.room } });
  }
}

/** It follows this home's last record on the artifact, so that saying a thing again is a new one. */
export async function recordOn(
  ledger: Ledger,
  artifact: string,
  statement: Statement,
  reasons: Hash[] = [],
): Promise<Hash> {
  const filter = { artifacts: [artifact], home: ledger.home, newestFirst: true, limit: 1 };
  const causes = [...reasons, ...(await ledger.store.query(filter)).map(({ hash }) => hash)];
  return ledger.commit({ ...statement, author: OWNER, channel: ROOM_CHANNEL, artifact, causes });
}

async function announce(ledger: Ledger, pin: Pin, name: string): Promise<void> {
  const { store, home } = ledger;
  const artifact = memberArtifact(pin, home);
  const verb = 'member.announced';
  const last = await readLatest(store, { artifacts: [artifact], verbs: [verb], home });
  if (last?.verb !== verb || last.patch.name !== name) {
    await recordOn(ledger, artifact, { verb, patch: { name } });
  }
}

async function refuseAnother(ledger: Ledger, pin: Partial<Pin> & { room: string }): Promise<void> {
  await ledger.members.load();
  const { roster } = ledger.members;
  if (!roster || (roster.founding === pin.founding && roster.founder === pin.founder)) {
    return;
  }
  const other = roster.room === pin.room ? 'another room of that name' : `"${pin.room}"`;
  throw new Error(
    `This room has joined the shared room "${roster.room}", founded by ${roster.founder}, ` +
      `so it cannot join ${other}. Leave that one first.`,
  );
}
