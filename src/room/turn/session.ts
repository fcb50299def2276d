import type { Agent } from '../../agents/contract';
import { partOf } from '../../ledger/artifacts';
import { hasMovedSince } from '../../ledger/folds/frontier';
import { positionOf, type Position } from '../../ledger/folds/order';
import type { Ledger } from '../../ledger/ledger';
import { readFrontier } from '../../ledger/read-frontier';
import { readLatest } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import type { Patch } from '../../ledger/verbs';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import { liveStory } from '../team/inheritance';
import { agentOf, folderOf } from '../team/lookup';
import { preference } from '../team/preferences';
import type { TurnWriter } from './context';
import { composePrimer } from './primer';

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

/** The conversation's own session, unless that remembers what has been rewound or erased since. */
export async function knownSession(
  { ledger, state }: RoomParts,
  scope: string,
): Promise<string | undefined> {
  const { origin } = state.scopes.get(scope) ?? {};
  const last = await lastSession(ledger, scope);
  const brought = origin && 'sessionId' in origin ? origin.sessionId : undefined;
  const sessionId = last?.patch.sessionId ?? brought;
  // An erasure leaves the id empty.
  return sessionId === '' || (await isRewoundSince(ledger, scope, last)) ? undefined : sessionId;
}

/** The session that has what was said in a conversation, if there is one. */
export async function sessionToContinue(
  parts: RoomParts,
  scope: string,
): Promise<{ sessionId: string; isFork?: boolean } | undefined> {
  const { ledger, state } = parts;
  const { origin, position } = state.scopes.get(scope) ?? {};
  // A rewind may still be on its way to the disk.
  await ledger.flush();
  const sessionId = await knownSession(parts, scope);
  if (sessionId !== undefined) {
    return { sessionId };
  }
  // Only a fork with no past of its own can go on from its source's session.
  if (
    origin?.kind !== 'fork' ||
    (await lastSession(ledger, scope)) ||
    (await isRewoundSince(ledger, scope))
  ) {
    return undefined;
  }

  const source = await knownSession(parts, origin.scope);
  const isAlike =
    agentOf(state, scope).type === agentOf(state, origin.scope).type &&
    folderOf(parts, scope) === folderOf(parts, origin.scope);
  // An agent forks a session as it is now, which may be more than the fork's conversation shows.
  const verbs = [...SIGNS_OF_LIFE, 'turn.prompted', 'frontier.rewind'];
  const hasMovedOn = await readLatest(ledger.store, {
    channel: origin.scope,
    verbs,
    after: position,
  });
  return source !== undefined && isAlike && !hasMovedOn
    ? { sessionId: source, isFork: true }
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
  const { ledger } = parts;
  const { store } = ledger;
  const { scope } = writer;
  const last = await lastSession(ledger, scope);
  if (last?.patch.sessionId === session.sessionId) {
    // A primer that went with a prompt that failed may never have reached the agent.
    const { primed } = last.patch;
    const after = positionOf(last);
    const filter = { channel: scope, verbs: SIGNS_OF_LIFE, after };
    return primed && !(await readLatest(store, filter)) ? primed.text : undefined;
  }

  const primed = session.isContinued ? undefined : await prime(parts, writer, session, last);
  await writer.append({
    author: QUIPU,
    artifact: partOf(writer.turn, 'session'),
    verb: 'session.started',
    patch: { sessionId: session.sessionId, primed },
    causes: [writer.prompt],
  }).saved;
  return primed?.text;
}

async function prime(
  parts: RoomParts,
  { scope, prompt }: TurnWriter,
  { forgotten = '' }: Session,
  last: Position | undefined,
): Promise<Patch<'session.started'>['primed']> {
  const { ledger, state } = parts;
  const { origin } = state.scopes.get(scope) ?? {};
  const isHandOver = !last && origin?.kind === 'hand-over';
  const isRewound = await isRewoundSince(ledger, scope, last);
  const [before] = await ledger.store.get([prompt]);
  if (!before || !(last || origin || isRewound)) {
    return undefined;
  }
  const rewind = isRewound ? 'rewind' : undefined;
  const after = isHandOver ? 'hand-over' : rewind;
  const budget = preference(parts, 'quipu.primerCharacters');
  const priming = { folder: folderOf(parts, scope), budget, after } as const;
  const primer = await composePrimer(liveStory(parts, scope, before), priming);
  const isWorthTelling = isHandOver || primer?.isAbridged;
  const leftOut = isWorthTelling ? primer?.leftOut : undefined;
  return primer && { reason: forgotten, text: primer.text, after, leftOut };
}

/** Without `since`, at any time. */
async function isRewoundSince(
  { store }: Ledger,
  scope: string,
  since?: Position,
): Promise<boolean> {
  return hasMovedSince(await readFrontier(store, scope), since);
}
