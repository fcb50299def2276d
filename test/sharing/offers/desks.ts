import { existsSync } from 'node:fs';
import { readAll } from '../../../src/ledger/reader';
import type { Role } from '../../../src/ledger/record';
import type { OfferSelection } from '../../../src/room/offers/commands';
import { Workshop } from '../../support/files';
import { exchange, sharedPeers, type Peer } from '../../support/peers';
import { Chat } from '../../support/room';

type Files = Record<string, string | Buffer>;

/** One member's machine, with a folder in which the agent Ada may do anything unasked. */
export class Desk {
  ada: Chat;

  constructor(
    readonly peer: Peer,
    readonly shop: Workshop,
  ) {}

  get room() {
    return this.peer.room;
  }

  read(name: string): string | undefined {
    return existsSync(this.shop.site.file(name)) ? this.shop.read(name) : undefined;
  }

  /** Has Ada do these steps. */
  async ask(...steps: string[]): Promise<void> {
    this.ada ??= await this.shop.hire('Ada');
    await this.ada.ask(...steps);
  }

  list() {
    return this.room.run({ type: 'listOffers' });
  }

  /** Such as `Bea a.txt fits`. */
  async offers(): Promise<string[]> {
    return (await this.list()).offers.map(({ memberName, path, fits }) => {
      const ways = Object.entries(fits).filter(([, count]) => count > 0);
      return [memberName, path, ...ways.map(([fit]) => fit)].join(' ');
    });
  }

  async verdicts() {
    return (await this.room.run({ type: 'readVerdicts' })).verdicts;
  }

  preview(selection: OfferSelection = {}) {
    return this.room.run({ type: 'previewOffers', ...selection });
  }

  async take(selection: OfferSelection = {}) {
    const { token } = await this.preview(selection);
    return this.room.run({ type: 'takeOffers', ...selection, token });
  }

  async dismiss(selection: OfferSelection = {}) {
    const { token } = await this.preview(selection);
    return this.room.run({ type: 'dismissOffers', ...selection, token });
  }

  async notes() {
    await this.list();
    const { ledger } = this.peer;
    await ledger.flush();
    const records = await readAll(ledger.store, { home: ledger.home });
    return records.flatMap((record) => (record.verb === 'inbox.noted' ? [record.patch] : []));
  }

  async reopen(): Promise<void> {
    await this.peer.reopen();
    this.shop.room = this.room;
    this.ada &&= await Chat.watch(this.room, this.ada.scope);
  }
}

/** Ann, who is the founder, then Bea and Cy with these roles. Each folder begins with `files`. */
export function desksWith(files: Files, ...roles: Role[]): Promise<Desk[]> {
  const shops = [undefined, ...roles].map(() => new Workshop(files));
  return desksAt(shops, roles, sharedPeers);
}

export async function desksAt(
  shops: Workshop[],
  roles: Role[],
  share: typeof sharedPeers,
): Promise<Desk[]> {
  const peers = await share(
    ...shops.map(({ site }, index) => ({
      name: ['Ann', 'Bea', 'Cy'][index],
      site,
      role: roles[index - 1],
    })),
  );
  return peers.map((peer, index) => {
    shops[index].room = peer.room;
    return new Desk(peer, shops[index]);
  });
}

export function sync(...desks: Desk[]): Promise<void> {
  return exchange(...desks.map(({ peer }) => peer));
}
