// Holds a real room and works in it as its owner, until it is killed.
import { EventEmitter, once } from 'node:events';
import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Identity } from '../../../src/ledger/identity';
import { Ledger } from '../../../src/ledger/ledger';
import { openSqliteStore } from '../../../src/ledger/sqlite/sqlite-store';
import type { RoomClient } from '../../../src/room/client';
import { ledgerFolder } from '../../../src/room/home';
import { openRoomOn } from '../../../src/room/open-room';
import { commandOf, fileOf, VERSIONS } from './work';

export interface Job {
  life: number;
  folder: string;
  home: string;
  dist: string;
  env: NodeJS.ProcessEnv;
  settings: Record<string, unknown>;
  scope: string;
  /** Gets the hash of each record that the ledger has acknowledged. */
  acknowledgements: string;
  /** Without it, only closing the room makes a checkpoint, so the victim closes it often. */
  recordsPerVolume?: number;
}

export type Progress = 'started' | 'opened' | 'appended' | 'worked';

/** Far more than any aim needs. */
const MOST_ROUNDS = 100;

const job: Job = JSON.parse(process.argv[2]);
const log = { info: () => {}, trace: () => {}, warn: console.error };
/** By turn, the verb that ends it. */
const endings = new EventEmitter();

async function main(): Promise<void> {
  process.on('disconnect', () => process.exit(1));
  tell('started');
  let room = await open();
  for (let count = 0; count < MOST_ROUNDS; count++) {
    await work(room, `${job.life}x${count}x`, { leavesChild: count === 0 });
    tell('worked');
    if (job.recordsPerVolume === undefined) {
      await room.close();
      room = await open();
    }
  }
  throw new Error('The kill never came.');
}

async function open(): Promise<RoomClient> {
  const { folder, home, dist, env, recordsPerVolume } = job;
  const directory = ledgerFolder(home, folder);
  const store = await openSqliteStore({ directory, dist, log, recordsPerVolume });
  const ledger = new Ledger(store, await Identity.load(home));
  await ledger.members.load();
  ledger.onDidAdd((entries) => {
    appendFileSync(job.acknowledgements, entries.map(({ hash }) => `${hash}\n`).join(''));
    tell('appended');
    entries
      .filter(({ verb }) => verb === 'turn.replied' || verb === 'turn.ended')
      .forEach(({ target, verb }) => endings.emit(target.artifact, verb));
  });
  const setting = (key: string) => job.settings[key];
  const options = { folder, home, dist, env, log, setting, repositorySettings: () => [] };
  const room = await openRoomOn(ledger, { ...options, cachesFrom: 1 });
  tell('opened');
  await room.run({ type: 'launch' });
  allowEverything(room);
  return room;
}

/** Also a request that the last kill left open, which makes the agent take its call up again. */
function allowEverything(room: RoomClient): void {
  const allowed = new Set<string>();
  room.watchRoom(({ approvals }) => {
    for (const { id } of approvals.filter((approval) => !allowed.has(approval.id))) {
      allowed.add(id);
      void room.run({ type: 'settle', approval: id, decision: 'allow', place: 'panel' });
    }
  });
}

async function work(room: RoomClient, round: string, { leavesChild }): Promise<void> {
  const file = fileOf(round);
  save(file, VERSIONS.original);
  await ask(room, ...(leavesChild ? ['child'] : []), `read ${file}`);
  save(file, VERSIONS.owners);
  await ask(room, `put ${file} ${JSON.stringify(VERSIONS.agents)}`, `run ${commandOf(round)}`);
}

/** Whole or not at all, so that only Quipu can tear a file. */
function save(name: string, text: string): void {
  const draft = path.join(job.folder, '..', 'saving');
  writeFileSync(draft, text);
  renameSync(draft, path.join(job.folder, name));
}

async function ask(room: RoomClient, ...steps: string[]): Promise<void> {
  const { turn } = await room.run({ type: 'send', scope: job.scope, text: steps.join('\n') });
  const [verb] = await once(endings, turn);
  if (verb !== 'turn.replied') {
    throw new Error(`The turn "${steps[0]}" has failed.`);
  }
}

function tell(progress: Progress): void {
  process.send(progress);
}

void main();
