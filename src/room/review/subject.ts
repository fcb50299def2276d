import { turnOfCall } from '../../ledger/artifacts';
import type { ChangedFile } from '../../ledger/files/patches';
import { foldAll } from '../../ledger/folds/fold';
import { compare } from '../../ledger/folds/order';
import { turnFold, type TurnState } from '../../ledger/folds/turn';
import { readAll } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import type { RoomParts } from '../parts';
import type { Subject } from './commands';

const LONGEST_PROMPT = 200;

/** What a subject has done, as its calls tell it. */
export interface Work {
  author: string;
  topic?: string;
  /** By path, each oldest first. Files that Quipu may no longer keep are left out. */
  edits: Map<string, ChangedFile[]>;
}

type AgentSubject = Exclude<Subject, { take: string }>;
type Changes = Omit<Work, 'edits'> & { changes: ChangedFile[] };

export async function workOf(room: RoomParts, subject: Subject): Promise<Work> {
  const { ledger, files } = room;
  await ledger.flush();
  const { changes, ...heading } =
    'take' in subject ? await readTake(room, subject.take) : await readCalls(room, subject);

  const edits: Work['edits'] = new Map();
  for (const change of changes) {
    edits.set(change.path, [...(edits.get(change.path) ?? []), change]);
  }
  for (const path of edits.keys()) {
    if (!(await files.checkouts.tracks(files.checkouts.fileOf(path)))) {
      edits.delete(path);
    }
  }
  return { ...heading, edits };
}

export function filesOf(record: Interaction): ChangedFile[] {
  return record.verb === 'workspace.changed' ? record.patch.files : [];
}

export async function readTurn({ ledger }: RoomParts, turn: string): Promise<TurnState> {
  const records = await readAll(ledger.store, { artifacts: [turn], home: ledger.home });
  const state = foldAll(turnFold, records);
  if (!state) {
    throw new Error(`This room has no turn ${turn}.`);
  }
  return { ...state, text: state.text.trim().replace(/\s+/g, ' ').slice(0, LONGEST_PROMPT) };
}

export function nameOfAgent({ state }: RoomParts, agent: string): string {
  const profile = state.agents.get(agent);
  if (!profile) {
    throw new Error(`This room has no agent ${agent}.`);
  }
  return profile.identity.name;
}

export function agentOfScope({ state }: RoomParts, scope: string): string {
  const found = state.scopes.get(scope);
  if (!found) {
    throw new Error(`This room has no conversation ${scope}.`);
  }
  return found.agent;
}

async function readTake({ ledger }: RoomParts, take: string): Promise<Changes> {
  const [record] = await readAll(ledger.store, { artifacts: [take], home: ledger.home });
  if (record?.verb !== 'offer.taken') {
    throw new Error(`This room has no ${take}.`);
  }
  return { author: 'other members', topic: 'Taken offers', changes: record.patch.files };
}

async function readCalls(room: RoomParts, subject: AgentSubject): Promise<Changes> {
  const { ledger } = room;
  const { agent, scopes, topic } = await locate(room, subject);
  const found = await Promise.all(
    scopes.map((channel) =>
      readAll(ledger.store, { channel, verbs: ['workspace.changed'], home: ledger.home }),
    ),
  );
  const changes = found
    .flat()
    .filter((record) => !('turn' in subject) || isInTurn(record, subject.turn))
    .sort(compare)
    .flatMap(filesOf);
  return { author: nameOfAgent(room, agent), topic, changes };
}

async function locate(
  room: RoomParts,
  subject: AgentSubject,
): Promise<{ agent: string; scopes: string[]; topic?: string }> {
  const { scopes } = room.state;
  if ('turn' in subject) {
    const { scope, text } = await readTurn(room, subject.turn);
    return { agent: agentOfScope(room, scope), scopes: [scope], topic: text };
  }
  if ('scope' in subject) {
    const { scope } = subject;
    return { agent: agentOfScope(room, scope), scopes: [scope], topic: scopes.get(scope)?.title };
  }
  const own = [...scopes.values()].filter(({ agent }) => agent === subject.agent);
  return { agent: subject.agent, scopes: own.map(({ scope }) => scope) };
}

function isInTurn({ target }: Interaction, turn: string): boolean {
  return turnOfCall(target.artifact) === turn;
}
