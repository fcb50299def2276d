import { userInfo } from 'node:os';
import { attempt } from '../../common/attempt';
import type { Ledger } from '../../ledger/ledger';
import { memberArtifact, type Pin } from '../../ledger/members/patches';
import { tidyName } from '../../ledger/members/wording';
import { portable } from '../../ledger/portable';
import type { Founding } from '../../ledger/postgres/postgres-store';
import type { Entry } from '../../ledger/record';
import { joinSharedRoom, pinOf, recordFounding } from '../members/joining';
import type { Access } from './access';
import { withErasures } from './erased';
import { NeedsFix } from './protocol';
import type { Call } from './thread';

/** What every connection begins with. No record but a founding is sent before it has succeeded. */
export class Handshake {
  /** Kept, so that attempts which fail do not each record one. */
  #offer: Entry | undefined;

  constructor(
    private readonly ledger: Ledger,
    private readonly access: Access,
  ) {}

  /** Founds the shared room, joins it, or makes sure that it is still the one that was joined. */
  async perform(call: Call): Promise<Pin> {
    const { ledger, access } = this;
    const pinned = ledger.members.roster;
    const pin = pinned ? await this.#recognise(call, pinned) : await this.#meet(call);
    const name = access.name ?? (pinned ? undefined : loginName());
    if (name !== undefined) {
      await joinSharedRoom(ledger, pin, name);
    }
    await this.#announce(call, pin);
    return pin;
  }

  /** Ahead of its history, which the others would take for that of a key that never asked to join. */
  async #announce(call: Call, pin: Pin): Promise<void> {
    const { ledger } = this;
    const { home, members, store } = ledger;
    if (members.roster?.waiting.has(home)) {
      const announcements = await store.raw.query({
        artifacts: [memberArtifact(pin, home)],
        home,
        newestFirst: true,
        limit: 1,
      });
      await call('push', await withErasures(ledger, announcements));
    }
  }

  async #recognise(call: Call, pin: Pin): Promise<Pin> {
    this.#refuseUnexpected(pin.founder);
    const standing = (await call('founding')) ?? (await this.#restore(call, pin));
    if (standing.founding !== pin.founding) {
      throw new NeedsFix(
        `The database holds another room named "${pin.room}" than the one joined here, so ` +
          'nothing is exchanged. Check the URL, or leave the room to join that one.',
      );
    }
    return pin;
  }

  /** Any member can give an emptied database its room back, under the same founder. */
  async #restore(call: Call, { founder, founding }: Pin): Promise<Founding> {
    await call('push', (await this.ledger.store.raw.get([founding])).map(portable));
    return call('found', { founder, founding });
  }

  async #meet(call: Call): Promise<Pin> {
    const standing = (await call('founding')) ?? (await this.#found(call));
    const pin = await checkedPin(call, this.access.room, standing);
    this.#refuseUnexpected(pin.founder);
    return pin;
  }

  /** The record goes first, so that whoever sees the room can check it. */
  async #found(call: Call): Promise<Founding> {
    const { ledger, access } = this;
    if (access.founder !== undefined && access.founder !== ledger.home) {
      throw new NeedsFix(
        `The database has no room named "${access.room}", and its founder is to be another key.`,
      );
    }
    const offer = (this.#offer ??= await recordFounding(ledger, access.room));
    await call('push', [offer]);
    return call('found', { founder: ledger.home, founding: offer.hash });
  }

  #refuseUnexpected(founder: string): void {
    const { room, founder: expected = founder } = this.access;
    if (founder !== expected) {
      throw new NeedsFix(
        `"${room}" was founded by the key ${founder}, and not by ${expected} as expected, so ` +
          'nothing is exchanged.',
      );
    }
  }
}

/** The database's word for who founded a room counts only with that key's signed record. */
export async function checkedPin(call: Call, room: string, standing: Founding): Promise<Pin> {
  const [entry] = (await call('get', [standing.founding])).entries;
  const pin = entry && pinOf(entry);
  if (
    pin?.room !== room ||
    pin.founder !== standing.founder ||
    pin.founding !== standing.founding
  ) {
    throw new NeedsFix(
      `The database has a room named "${room}", but no valid record of its founding. ` +
        'A member who connects puts that back.',
    );
  }
  return pin;
}

function loginName(): string {
  return tidyName(attempt(() => userInfo().username) ?? '') || 'Member';
}
