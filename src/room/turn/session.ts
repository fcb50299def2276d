import type { Agent } from '../../agents/contract';
import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import { QUIPU } from '../authors';
import { partOf } from '../../ledger/artifacts';
import type { RoomParts } from '../parts';
import { agentOf, folderOf } from '../team/lookup';
import type { TurnWriter } from './context';
import { writePrimer } from './primer';

const SIGNS_OF_LIFE = ['turn.said', 'turn.thought', 'tool.requested', 'turn.replied'];

export interface Session {
  agent: Agent;
  sessionId: string;
  /** Whether it has what was said before. If not, `forgotten` may say why. */
  isContinued: boolean;
  forgotten?: string;
  warnings: string[];
}

/** The ACP session that a conversation last ran in. One from another home means nothing here. */
export async function lastSession(
  { store, home }: Ledger,
  scope: string,
): Promise<Interaction<'session.started'> | undefined> {
  const record = await readLatest(store, { home, channel: scope, verbs: ['session.started'] });
  return record?.verb === 'session.started' ? record : undefined;
}

/** The session that has what was said in a conversation, if there is one. */
export async function sessionToContinue(
  parts: RoomParts,
  scope: string,
): Promise<{ sessionId: string; isFork?: boolean } | undefined> {
  const { ledger, state } = parts;
  const { origin, position } = state.scopes.get(scope) ?? {};
  const last = await lastSession(ledger, scope);
  if (last || origin?.kind !== 'fork') {
    const sessionId = last?.patch.sessionId ?? (origin?.kind === 'move' && origin.sessionId);
    return sessionId ? { sessionId } : undefined;
  }

  const source = await lastSession(ledger, origin.scope);
  const isAlike =
    agentOf(state, scope).type === agentOf(state, origin.scope).type &&
    folderOf(parts, scope) === folderOf(parts, origin.scope);
  // An agent forks a session as it is now, which may be more than the fork's conversation shows.
  const verbs = [...SIGNS_OF_LIFE, 'turn.prompted'];
  const hasMovedOn = await readLatest(ledger.store, {
    channel: origin.scope,
    verbs,
    after: position,
  });
  return source && isAlike && !hasMovedOn
    ? { sessionId: source.patch.sessionId, isFork: true }
    : undefined;
}

/**
 * Records the session if it is new, and answers with the primer that the prompt must carry, if any.
 * This waits for a first turn because agents do not keep a session in which nothing was said.
 */
export async function enterSession(
  parts: RoomParts,
  writer: TurnWriter,
  session: Session,
): Promise<string | undefined> {
  const { ledger, state } = parts;
  const { store } = ledger;
  const { scope } = writer;
  const last = await lastSession(ledger, scope);
  if (last?.patch.sessionId === session.sessionId) {
    // A primer that went with a prompt that failed may never have reached the agent.
    const { primed } = last.patch;
    const after = { time: last.time, hash: last.hash };
    const filter = { channel: scope, verbs: SIGNS_OF_LIFE, after };
    return primed && !(await readLatest(store, filter)) ? primed.text : undefined;
  }

  const [before] = await store.get([writer.prompt]);
  const hasPast = Boolean(last ?? state.scopes.get(scope)?.origin);
  const folder = folderOf(parts, scope);
  const text =
    hasPast && !session.isContinued && before
      ? await writePrimer(store, { scope, folder, before })
      : undefined;
  const primed = text ? { reason: session.forgotten ?? '', text } : undefined;
  await writer.append({
    author: QUIPU,
    artifact: partOf(writer.turn, 'session'),
    verb: 'session.started',
    patch: { sessionId: session.sessionId, primed },
    causes: [writer.prompt],
  }).saved;
  return text;
}
