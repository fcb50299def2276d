import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import type { Session } from '../agent-host';
import { QUIPU } from '../authors';
import { partOf } from '../ids';
import type { RoomParts } from '../parts';
import type { TurnWriter } from './context';
import { writePrimer } from './primer';

const SIGNS_OF_LIFE = ['turn.said', 'turn.thought', 'tool.requested', 'turn.replied'];

/** The ACP session that a conversation last ran in. One from another home means nothing here. */
export async function lastSession(
  { store, home }: Ledger,
  scope: string,
): Promise<Interaction<'session.started'> | undefined> {
  const record = await readLatest(store, { home, channel: scope, verbs: ['session.started'] });
  return record?.verb === 'session.started' ? record : undefined;
}

/**
 * Records the session if it is new, and answers with the primer that the prompt must carry, if any.
 * This waits for a first turn because agents do not keep a session in which nothing was said.
 */
export async function enterSession(
  { ledger, site }: RoomParts,
  writer: TurnWriter,
  session: Session,
): Promise<string | undefined> {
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
  const text = last && before && (await writePrimer(store, { scope, folder: site.folder, before }));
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
