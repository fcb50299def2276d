import type { AgentPast, PastSession } from '../../agents/contract';
import { launchAgent } from '../../agents/launch';
import { SHELL_TYPE } from '../../ledger/agent';
import type { InheritedRow } from '../../ledger/inherited';
import type { Workplace } from '../../policy/standpoints';
import type { RoomParts } from '../parts';
import { consentedServer } from '../permissions/launch-consent';
import { findAgentType } from '../settings';
import { existingFolder } from '../team/details';
import { member, workplaceOf } from '../team/lookup';
import { historyOf, type History } from './history';
import { withheld } from './withheld';

const MOST_TITLE_LENGTH = 100;

/** The agent whose sessions are wanted. A mere look at a type adds no agent to the room. */
export interface Source {
  name: string;
  type: string;
  flags?: string;
  workplace: Workplace;
}

/** A session with its history, as the ledger may keep it. */
export interface ReadSession extends History {
  title: string;
}

export function sourceOf(
  { state, settings, site }: RoomParts,
  { agent, agentType }: { agent?: string; agentType?: string },
): Source {
  if (agent === undefined) {
    const { type, title } = findAgentType(settings, agentType);
    return { name: title, type, workplace: { folder: site.folder, bounds: [] } };
  }
  const { identity } = member(state, agent);
  const { name, type, options: flags } = identity;
  if (type === SHELL_TYPE) {
    throw new Error(`${name} is a shell, which has no sessions.`);
  }
  return { name, type, flags, workplace: workplaceOf(site.folder, identity) };
}

/** Launches the agent as a conversation would, but opens no session, and ends it after `work`. */
export async function consult<Value>(
  parts: RoomParts,
  { type, flags, workplace }: Source,
  signal: AbortSignal,
  work: (past: AgentPast) => Promise<Value>,
): Promise<Value> {
  const site = { ...parts.site, folder: existingFolder(workplace.folder) };
  const server = await consentedServer(parts, type);
  const agent = await launchAgent({ type, server, flags, site, signal, onStep: () => undefined });
  try {
    return await work(agent.past);
  } finally {
    await agent.close();
  }
}

export async function readSession(
  parts: RoomParts,
  source: Source,
  sessionId: string,
  signal: AbortSignal,
): Promise<ReadSession> {
  const { name, workplace } = source;
  const { session, events } = await consult(parts, source, signal, async (past) => {
    // Some agents would load a session of any folder, where other rules apply.
    const { sessions } = await past.list(signal);
    const listed = sessions.find((each) => each.sessionId === sessionId);
    if (!listed) {
      throw new Error(`${name} has no session "${sessionId}" for ${workplace.folder}.`);
    }
    return { session: listed, events: await past.read(sessionId, signal) };
  });
  const history = historyOf(events);
  const rows = await withheld(parts, workplace, history.rows, signal);
  return { ...history, rows, title: titleOf(session, rows) };
}

/** On one line, since some agents take the whole first prompt for a title. */
export function titleOf({ title, sessionId }: PastSession, rows: InheritedRow[] = []): string {
  const opening = rows.find((row) => row.kind === 'message')?.text;
  const [line = `Session ${sessionId}`] = [title, opening]
    .map((text) => text?.replace(/[\s\p{Cc}]+/gu, ' ').trim())
    .filter(Boolean);
  return shortened(line, MOST_TITLE_LENGTH);
}

/** By whole characters, so that no emoji is cut in half. */
export function shortened(line: string, length: number): string {
  const characters = Array.from(line.slice(0, 2 * length + 2));
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : line;
}
