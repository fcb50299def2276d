import { execFileSync } from 'node:child_process';
import type { AgentDetails } from '../../src/ledger/agent';
import { partOf } from '../../src/ledger/artifacts';
import type { RoomClient } from '../../src/room/client';
import { Chat, until, viewOf, type Site } from './room';

/** One agent of a room, as a surface sees it. */
export class Member {
  constructor(
    readonly room: RoomClient,
    readonly id: string,
  ) {}

  /** Of the scripted type, unless `details` say otherwise. */
  static async add(room: RoomClient, name: string, details: Partial<AgentDetails> = {}, more = {}) {
    const command = { details: { name, type: 'scripted', ...details }, ...more };
    const { agent } = await room.run({ type: 'addAgent', ...command });
    return new Member(room, agent);
  }

  get view() {
    const { agents, formerAgents } = viewOf(this.room);
    return [...agents, ...formerAgents].find(({ id }) => id === this.id);
  }

  /** Starts it as a click does, and waits until it is ready. */
  async start(): Promise<Chat> {
    const { scope } = await this.room.run({ type: 'startAgent', agent: this.id });
    const chat = await Chat.watch(this.room, scope);
    await until(() => chat.status.agent.state === 'ready');
    return chat;
  }

  /** Its present conversation, once it has one. */
  async chat(): Promise<Chat> {
    return Chat.watch(this.room, await until(() => this.view.current));
  }

  edit(change: Partial<AgentDetails>) {
    const details = { ...this.view, ...change };
    return this.room.run({ type: 'editAgent', agent: this.id, details });
  }

  run(
    type: 'deactivateAgent' | 'removeAgent' | 'restoreAgent' | 'registerAgent' | 'continueDelivery',
  ) {
    return this.room.run({ type, agent: this.id });
  }
}

/** A room with an agent of each name, none of them started. */
export async function teamOf(site: Site, ...names: string[]): Promise<Member[]> {
  const room = await site.open();
  const members = [];
  for (const name of names) {
    members.push(await Member.add(room, name));
  }
  return members;
}

/** Has the agent call one of Quipu's tools, and answers with the call's row. */
export async function useTool(chat: Chat, name: string, input = {}) {
  const { turn } = await chat.ask(`tool ${name} ${JSON.stringify(input)}`);
  return chat.tools.find(({ id }) => id.startsWith(partOf(turn, 'call')));
}

/** Makes the site's folder a git repository with one commit. */
export function makeRepository({ folder, env }: Site) {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env });
  git('init', '--quiet');
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.test'];
  git(...author, 'commit', '--quiet', '--allow-empty', '--message', 'Begin');
}

/** The ACP sessions in which a conversation has run, oldest first. */
export async function sessionsOf(site: Site, { scope }: Chat) {
  const records = (await site.records()).filter(({ channel }) => channel === scope);
  return records.flatMap((record) => (record.verb === 'session.started' ? [record.patch] : []));
}
