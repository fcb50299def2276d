import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Ledger, Statement } from '../../src/ledger/ledger';
import { readEntries } from '../../src/ledger/reader';
import { ROOM_CHANNEL, type Entry } from '../../src/ledger/record';
import { agentAuthor, OWNER } from '../../src/room/authors';
import type { RoomClient } from '../../src/room/client';
import { newId } from '../../src/room/ids';
import { openLedger, openRoom, openRoomOn } from '../../src/room/open-room';
import { Site, viewOf } from './room';
import { tempFolder } from './sandbox';

/** A room that keeps a cache however small it is, with two agents that never start. */
export class Desk {
  readonly site = new Site();
  readonly cache = path.join(this.site.ledgerFolder, 'folds');
  ledger: Ledger;
  room: RoomClient;

  static async open(): Promise<Desk> {
    const desk = new Desk();
    await desk.reopen();
    for (const name of ['Ada', 'Bob']) {
      await desk.room.run({ type: 'addAgent', details: { name, type: 'scripted' } });
    }
    return desk;
  }

  async reopen(): Promise<void> {
    await this.room?.close();
    const options = { ...this.site.options, cachesFrom: 0, isPassing: true };
    this.ledger = await openLedger(options);
    const room = (this.room = await openRoomOn(this.ledger, options));
    onTestFinished(() => room.close());
  }

  /** Opens a conversation without a process. */
  async converse(agent = viewOf(this.room).agents[0].id, title = 'Greetings'): Promise<string> {
    const scope = newId();
    await this.write(`scope:${scope}`, { verb: 'scope.opened', patch: { agent } }, scope);
    await this.write(`scope:${scope}`, { verb: 'scope.titled', patch: { title } }, scope);
    return scope;
  }

  write(artifact: string, statement: Statement, channel = ROOM_CHANNEL, author = OWNER) {
    return this.ledger.commit({ ...statement, author, channel, artifact, causes: [] });
  }

  entries(): Promise<Entry[]> {
    return readEntries(this.ledger.store.raw, {});
  }

  /** What a room shows that opens on the files as they are now, which is what a crash leaves. */
  async shownAfterCrash({ withCache }: { withCache: boolean }): Promise<string> {
    await this.ledger.flush();
    const home = tempFolder();
    const left = withCache ? ['lease'] : ['lease', 'folds'];
    const filter = (file: string): boolean => !left.includes(path.basename(file));
    cpSync(this.site.home, home, { recursive: true, filter });
    const room = await openRoom({ ...this.site.options, home, cachesFrom: 0, isPassing: true });
    try {
      const notes = await room.run({ type: 'listNotes' });
      const cast = await room.run({ type: 'timelineParticipants' });
      return JSON.stringify([viewOf(room), notes, cast], undefined, 1);
    } finally {
      await room.close();
    }
  }

  async expectNoDifference(): Promise<string> {
    const shown = await this.shownAfterCrash({ withCache: true });
    expect(shown).toBe(await this.shownAfterCrash({ withCache: false }));
    return shown;
  }
}

/** The things that can happen to a room. `older` are another home's records, from before its own. */
export function stepsFor(
  desk: Desk,
  older: Entry[],
  random: () => number,
): (() => Promise<unknown>)[] {
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
  const word = (): string => `word-${Math.floor(random() * 1e9)}`;
  const agent = (): string => pick(viewOf(desk.room).agents).id;
  const latest = async (verb: string): Promise<Entry | undefined> =>
    (await desk.entries()).findLast((entry) => entry.verb === verb && !entry.imported);
  const scope = async (): Promise<string> =>
    (await latest('scope.opened'))?.channel ?? desk.converse();
  const close = (opener: string, statement: Statement) => async () => {
    const entry = await latest(opener);
    return entry && desk.write(entry.target.artifact, statement, entry.channel);
  };
  const note = async () => {
    const patch = { body: word(), derivedFrom: [] };
    const statement = { verb: 'knowledge.append', patch } as const;
    await desk.write(`note:${newId().slice(0, 8)}`, statement, await scope(), agentAuthor(agent()));
  };
  const rewind = async () => {
    const [channel, to] = [await scope(), await latest('scope.opened')];
    const at = { time: to.time, hash: to.hash };
    const patch = { to: at, from: at, reason: 'retry' as const, movesConversation: true };
    await desk.write(`rewind:${newId()}`, { verb: 'frontier.rewind', patch }, channel);
  };
  const mail = () => ({ to: agent(), content: word(), hops: 0 });
  return [
    () => desk.converse(agent(), word()),
    async () => {
      const channel = await scope();
      await desk.write(
        `scope:${channel}`,
        { verb: 'scope.titled', patch: { title: word() } },
        channel,
      );
    },
    () =>
      desk.room.run({
        type: 'editAgent',
        agent: agent(),
        details: { name: word(), type: 'scripted' },
      }),
    () => desk.room.run({ type: 'orderAgents', agents: [agent()] }),
    () => desk.write(`status:${agent()}`, { verb: 'status.set', patch: { status: word() } }),
    () =>
      desk.write(`markdown:${agent()}`, { verb: 'markdown.displayed', patch: { path: word() } }),
    () => desk.write(`rule:${newId()}`, { verb: 'rule.remembered', patch: { rule: 'Bash(ls)' } }),
    close('rule.remembered', { verb: 'rule.revoked', patch: { rule: 'Bash(ls)' } }),
    () => desk.write(`mail:${newId()}`, { verb: 'mail.sent', patch: mail() }),
    close('mail.sent', { verb: 'mail.delivered', patch: {} }),
    async () => {
      const statement = { verb: 'channel.message', patch: { text: word() } } as const;
      const channel = newId();
      await desk.write(`turn:${newId()}`, statement, channel);
    },
    note,
    note,
    rewind,
    () => desk.ledger.admit(older.splice(0, 3)),
    () => desk.ledger.receive(older.slice(0, 3)),
    async () => {
      const entry = await latest(pick(['scope.titled', 'knowledge.append', 'status.set']));
      const target = entry && !entry.erased && { hash: entry.hash };
      return target && desk.room.run({ type: 'erase', target, place: 'panel' });
    },
    () => desk.reopen(),
    () => desk.reopen(),
  ];
}
