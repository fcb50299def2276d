import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Role } from '../../../src/ledger/record';
import { Run } from '../../cli/shell';
import type { Message } from '../../support/discord/model';
import type { Person } from '../../support/discord/person';
import { DiscordServer } from '../../support/discord/server';
import { DiscordSite } from '../../support/discord/site';
import { lines, put } from '../../support/files';
import { SHARED_ROOM, type Peer } from '../../support/peers';
import type { Database, PostgresServer } from '../../support/postgres';
import { Chat, until } from '../../support/room';
import { DIST } from '../../support/sandbox';
import { share, sharedTeam, synced } from '../../support/shared-team';

export const FILE = 'a.txt';
const MEMBERS = [
  { name: 'Ann', bot: 'scout' },
  { name: 'Bea', bot: 'rover' },
  { name: 'Cy', bot: 'pilot' },
];

/** One member's machine, with a home, a folder, a bot and a Discord account of its own. */
export class Machine {
  #chat: Chat | undefined;

  constructor(
    readonly peer: Peer,
    readonly site: DiscordSite,
    readonly person: Person,
  ) {
    site.room = peer.room;
  }

  /** The line of the file that the tests change. */
  get word(): string {
    return readFileSync(this.site.file(FILE), 'utf8').split('\n')[1];
  }

  async chat(): Promise<Chat> {
    return (this.#chat ??= await this.peer.chat());
  }

  /** Has its agent change the line. */
  async write(word: string): Promise<void> {
    await (await this.chat()).ask(put(FILE, lines(`one ${word} three`)));
  }

  /** As its owner's editor would save it. */
  async type(text: string): Promise<void> {
    const { room } = this.peer;
    const file = this.site.file(FILE);
    const base = readFileSync(file, 'base64');
    await room.run({ type: 'beginSave', file, base, typed: btoa(text) });
    writeFileSync(file, text);
    await room.run({ type: 'endSave', file, base });
  }

  async conflicts() {
    const { verdicts } = await this.peer.room.run({ type: 'readVerdicts' });
    return verdicts.flatMap(({ conflicts }) => conflicts);
  }

  async letterOf(word: string): Promise<string> {
    const [{ drafts }] = await this.conflicts();
    return drafts.find(({ text }) => text === lines(word)).letter;
  }

  /** As in the editor. */
  async rule(word: string): Promise<void> {
    const [{ id }] = await this.conflicts();
    const choice = { draft: await this.letterOf(word) };
    await this.peer.room.run({ type: 'ruleOnConflict', path: FILE, conflict: id, choice });
  }

  async restart(database: Database): Promise<void> {
    await this.peer.reopen();
    this.site.room = this.peer.room;
    this.#chat &&= await Chat.watch(this.peer.room, this.#chat.scope);
    await this.site.connect();
    await share(this.peer, database);
  }

  /** Hands the room to `quipu serve`, which a test can kill. */
  async serve({ url }: Database): Promise<Run> {
    const { home, folder, env, settings, bot } = this.site;
    await this.peer.room.close();
    const all = { ...settings, 'quipu.team.room': SHARED_ROOM };
    writeFileSync(path.join(home, 'settings.json'), JSON.stringify(all));
    const secrets = { QUIPU_LEDGER_URL: url, QUIPU_DISCORD_TOKEN: bot.token };
    const options = { cwd: folder, env: { ...env, ...secrets, QUIPU_HOME: home } };
    return new Run(spawn(process.execPath, [path.join(DIST, 'cli.js'), 'serve'], options));
  }
}

/** Ann, who is the founder, then members with these roles. No bridge is loaded yet. */
export async function teamOn(server: PostgresServer, ...roles: Role[]) {
  const [database, discord] = await Promise.all([server.newDatabase(), DiscordServer.start()]);
  const plans = await Promise.all(
    MEMBERS.slice(0, roles.length + 1).map(async ({ name, bot }, index) => {
      const site = await DiscordSite.prepare({ discord, bots: [bot] });
      const person = discord.addPerson(name);
      site.setting.ownerId = person.id;
      site.settings['quipu.permissions'] = { preset: 'bypass' };
      writeFileSync(site.file(FILE), lines('one two three'));
      return { name, site, person, role: roles[index - 1] };
    }),
  );
  const peers = await sharedTeam(database, ...plans);
  const machines = plans.map(({ site, person }, index) => new Machine(peers[index], site, person));
  const [ann, bea, cy] = machines;
  const cards = (): Message[] => discord.messages.filter(({ content }) => content.startsWith('🔀'));
  return {
    ...{ database, discord, machines, ann, bea, cy, cards },
    sync: () => synced(...peers),
    cardBy: ({ site }: Machine) =>
      until(() => cards().find(({ author }) => author.id === site.bot.id)),
    /** Ann's agent and Bea's change one line, and every machine knows it. */
    async clash(): Promise<void> {
      await Promise.all([ann.write('ann'), bea.write('bea')]);
      await synced(...peers);
    },
    /** As if their time had passed. */
    expireLeases: () => database.sql(`UPDATE quipu.leases SET until = now() - interval '1 hour'`),
    /** Waits until so many drafts' cards are on record as posted. */
    finished: (count: number) =>
      until(
        async () => (await database.sql('SELECT FROM quipu.leases WHERE done')).length === count,
      ),
  };
}
