import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { methods, type ClientContext } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { checked } from '../acp/answers';
import { listOf, optional } from '../acp/lenient';
import type { PastSession, PastSessions } from '../contract';

/** An agent that ignores `cwd` pages through every folder's sessions, and a faulty one for ever. */
const MOST_PAGES = 200;
const MOST_SESSIONS = 1000;

const pageSchema = z
  .object({
    sessions: listOf(
      z.object({
        sessionId: z.string().min(1),
        cwd: z.string(),
        title: optional(z.string()),
        updatedAt: optional(z.string()),
      }),
    ),
    nextCursor: optional(z.string()),
  })
  .describe('session/list');

/** Asks over ACP, page by page. Some agents add sessions of other folders, which are left out. */
export async function askForSessions(agent: ClientContext, folder: string): Promise<PastSessions> {
  const here = await realFolder(folder);
  const found: PastSession[] = [];
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  do {
    cursors.add(cursor);
    const answer = await agent.request(methods.agent.session.list, { cwd: folder, cursor });
    const page = checked(pageSchema, answer);
    for (const { sessionId, cwd, title, updatedAt } of page.sessions) {
      if (cwd === folder || (path.isAbsolute(cwd) && (await realFolder(cwd)) === here)) {
        found.push({ sessionId, title, time: timeOf(updatedAt) });
      }
    }
    cursor = page.nextCursor;
  } while (
    cursor &&
    !cursors.has(cursor) &&
    cursors.size < MOST_PAGES &&
    found.length < MOST_SESSIONS
  );
  const { sessions, hasMore } = newestOf(found);
  return { sessions, hasMore: hasMore || Boolean(cursor) };
}

/** Newest first, each once, and no more than a person can choose from. */
export function newestOf(found: PastSession[]): PastSessions {
  const byId = new Map<string, PastSession>();
  for (const session of [...found].sort((a, b) => (b.time ?? 0) - (a.time ?? 0))) {
    if (!byId.has(session.sessionId)) {
      byId.set(session.sessionId, session);
    }
  }
  return {
    sessions: [...byId.values()].slice(0, MOST_SESSIONS),
    hasMore: byId.size > MOST_SESSIONS,
  };
}

export function timeOf(timestamp: string | undefined): number | undefined {
  const time = Date.parse(timestamp ?? '');
  return Number.isNaN(time) ? undefined : time;
}

/** One spelling for a folder, whether it was reached through a link or in another case. */
export async function realFolder(folder: string): Promise<string> {
  const real = await realpath(folder).catch(() => path.resolve(folder));
  return process.platform === 'win32' ? real.toLowerCase() : real;
}
