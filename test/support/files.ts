import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Interaction } from '../../src/ledger/record';
import type { RoomClient } from '../../src/room/client';
import { Chat, Site, viewOf } from './room';
import { Member } from './team';

/** A text with one word on each line. */
export function lines(words: string): string {
  return words
    .split(' ')
    .map((word) => `${word}\n`)
    .join('');
}

/** The step by which the scripted agent writes a whole file. */
export function put(name: string, text: string): string {
  return `put ${name} ${JSON.stringify(text)}`;
}

export function replace(name: string, oldText: string, newText: string): string {
  return `replace ${name} ${JSON.stringify([oldText, newText])}`;
}

/** A folder in which the agents Ada and Bo may do anything unasked. */
export class Workshop {
  readonly site = new Site('--tools');
  room: RoomClient;
  ada: Chat;
  bo: Chat;

  constructor(files: Record<string, string | Buffer> = {}) {
    this.site.settings['quipu.permissions'] = { preset: 'bypass' };
    Object.entries(files).forEach(([name, contents]) => this.write(name, contents));
  }

  get conflicts() {
    return viewOf(this.room).conflicts;
  }

  async open(): Promise<this> {
    this.room = await this.site.open();
    [this.ada, this.bo] = [await this.hire('Ada'), await this.hire('Bo')];
    return this;
  }

  async hire(name: string, details = {}): Promise<Chat> {
    return (await Member.add(this.room, name, details)).start();
  }

  async reopen(meanwhile = () => {}): Promise<void> {
    await this.room.close();
    meanwhile();
    this.room = await this.site.open();
    this.ada = await Chat.watch(this.room, this.ada.scope);
    this.bo = await Chat.watch(this.room, this.bo.scope);
  }

  read(name: string): string {
    return this.bytes(name).toString();
  }

  bytes(name: string): Buffer {
    return readFileSync(this.site.file(name));
  }

  /** As another program would. */
  write(name: string, contents: string | Buffer): void {
    mkdirSync(path.dirname(this.site.file(name)), { recursive: true });
    writeFileSync(this.site.file(name), contents);
  }

  /** As the user would in a terminal. */
  sh(command: string): string {
    const { folder: cwd, env } = this.site;
    return execSync(command, { cwd, env, stdio: 'pipe', encoding: 'utf8' });
  }

  /** Makes the folder a repository, with all that it holds in one commit on `main`. */
  commit(): void {
    this.sh('git init -q -b main');
    this.sh('git config user.name Test && git config user.email test@example.test');
    this.sh('git add . && git commit -qm Begin');
  }

  /** As the owner's editor would, whose text began as `base`. */
  async save(name: string, text: string, base = this.read(name)): Promise<void> {
    const file = this.site.file(name);
    const buffer = { file, base: btoa(base), typed: btoa(text) };
    const { merged } = await this.room.run({ type: 'beginSave', ...buffer });
    this.write(name, merged === undefined ? text : atob(merged));
    await this.room.run({ type: 'endSave', file, base: merged ?? buffer.base });
  }

  /** The edits of a file that are on disk, without its baseline. */
  async edits(name: string): Promise<Interaction<'workspace.edit'>[]> {
    return (await this.site.records())
      .filter((record) => record.verb === 'workspace.edit')
      .filter(
        ({ target, patch }) => target.artifact === `file:${name}` && patch.source !== 'baseline',
      );
  }

  async notes() {
    const records = await this.site.records();
    return records.flatMap((record) => (record.verb === 'inbox.noted' ? [record.patch] : []));
  }
}
