import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lines, replace } from '../support/files';
import { startPostgres, type Database } from '../support/postgres';
import { ABSENT_STANDBY, Stalls } from '../support/postgres/stalls';
import { Chat, until } from '../support/room';
import { readTimeline } from '../support/timeline';
import { inSync, Machine, serveTeam } from './machines';

const NAMES = ['Ann', 'Bob', 'Cy'];
/** Each has a file of its name, whose middle line every machine changes. */
const FAULTS = ['cut', 'crash', 'restart'];

type Views = Awaited<ReturnType<typeof viewsOf>>;

function machineOn(database: Database, name: string): Machine {
  const machine = new Machine(name, database);
  machine.configure({ 'quipu.permissions': { preset: 'bypass' } });
  FAULTS.forEach((fault) => writeFileSync(machine.file(fault), lines('first middle last')));
  return machine;
}

/** Outside the folder, so that it is not recorded. */
function signal({ root }: Machine, fault: string): string {
  return path.join(root, `${fault}-has-struck`);
}

/** One turn, which writes before the fault and goes on writing after it. */
async function workThrough(machine: Machine, fault: string): Promise<void> {
  const { name } = machine;
  const note = (body: string) => `tool add-note ${JSON.stringify({ body, key: body })}`;
  const steps = [
    `say ${name} before the ${fault}`,
    note(`${name} before the ${fault}`),
    replace(fault, 'middle', name),
    `until ${signal(machine, fault)}`,
    note(`${name} after the ${fault}`),
    `say ${name} after the ${fault}`,
  ];
  await machine.stdoutOf('ask', steps.join('\n'));
}

/** Without the names and paths that a machine words for its reader, as "Owner" for itself. */
async function viewsOf({ room }: Machine) {
  const agents = [room.view.agents, ...room.view.peers.map((peer) => peer.agents)].flat();
  const conversations = agents
    .flatMap((agent) => agent.conversations)
    .sort((a, b) => a.scope.localeCompare(b.scope))
    .map(async ({ scope, title, time, activity }) => {
      const { rows } = await Chat.watch(room, scope);
      return { scope, title, time, activity, rows };
    });
  const { notes } = await room.run({ type: 'listNotes' });
  const timeline = await readTimeline(room);
  return {
    members: room.view.members.members,
    timeline: timeline.map((item) => ({ ...item, name: undefined, deed: undefined })),
    conversations: await Promise.all(conversations),
    notes: notes.map((note) => ({ ...note, author: { ...note.author, member: undefined } })),
    verdicts: (await room.run({ type: 'readVerdicts' })).verdicts,
  };
}

function expectNothingLost({ conversations, notes, verdicts }: Views): void {
  const moments = FAULTS.flatMap((fault) => [`before the ${fault}`, `after the ${fault}`]);
  const expected = NAMES.flatMap((name) => moments.map((moment) => `${name} ${moment}`)).sort();
  const rows = conversations.flatMap((conversation) => conversation.rows);
  const replies = rows.flatMap((row) => (row.kind === 'reply' ? row.text : []));
  expect(replies.sort()).toEqual(expected);
  expect(notes.map(({ body }) => body).sort()).toEqual(expected);
  expect(rows.flatMap((row) => (row.kind === 'ending' ? row.outcome : []))).toEqual(
    Array(NAMES.length * FAULTS.length).fill('replied'),
  );
  const drafts = verdicts.map(({ conflicts }) =>
    conflicts.map((conflict) => conflict.drafts.map(({ text }) => text.trim()).sort()),
  );
  expect(drafts).toEqual(FAULTS.map(() => [NAMES]));
}

async function hashesIn(database: Database): Promise<string[]> {
  const rows = await database.sql('SELECT hash FROM quipu.records ORDER BY time, hash');
  return rows.map(({ hash }) => hash);
}

test('three processes write through cut connections and restarts, and end with one view', async () => {
  const server = await startPostgres({ settings: ABSENT_STANDBY });
  const database = await server.newDatabase();
  const machines = NAMES.map((name) => machineOn(database, name));
  await serveTeam(machines);
  const stalls = await Stalls.install(database);

  async function suffer(fault: string, strike: () => Promise<void>): Promise<void> {
    await until(() => machines.every(({ room }) => room.view.sharing.state === 'inSync'));
    await stalls.beginAt('workspace.edit');
    const turns = Promise.all(machines.map((machine) => workThrough(machine, fault)));
    await stalls.caught(machines.length);
    await strike();
    machines.forEach((machine) => writeFileSync(signal(machine, fault), ''));
    await turns;
  }

  await suffer('cut', () => database.killConnections());

  // These turns end while the database is away.
  await suffer('crash', () => server.stop('immediate'));
  const restore = await server.backUp();
  await server.start();

  await suffer('restart', () => server.restart());
  await inSync(...machines);
  // Each then has recorded what its agent is to be told of the conflicts, and writes no more.
  await Promise.all(machines.map(({ room }) => room.run({ type: 'listOffers' })));
  await inSync(...machines);

  // The database forgets all since the crash, though it had told the members that it was saved.
  await server.stop();
  await restore();
  await server.start();
  await inSync(...machines);

  const ledgers = await Promise.all(machines.map((machine) => machine.entries()));
  expect(ledgers).toEqual(machines.map(() => ledgers[0]));
  expect(await hashesIn(database)).toEqual(ledgers[0].map(({ hash }) => hash));

  const views = await Promise.all(machines.map(viewsOf));
  expect(views).toEqual(machines.map(() => views[0]));
  expect(new Set(views.map(({ verdicts }) => JSON.stringify(verdicts))).size).toBe(1);
  expectNothingLost(views[0]);

  for (const machine of machines) {
    const { name, folder, server: run } = machine;
    expect(await machine.stdoutOf('verify')).toBe(
      `Verified ${ledgers[0].length} records of ${folder}: no faults.\n`,
    );
    expect(FAULTS.map((fault) => readFileSync(machine.file(fault), 'utf8'))).toEqual(
      FAULTS.map(() => lines(`first ${name} last`)),
    );
    expect(run.child.exitCode).toBeNull();
    expect(run.stderr).not.toContain('warning');
  }
});
