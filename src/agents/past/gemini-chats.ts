// Gemini CLI has no `session/list`. Its `--list-sessions` has a model sum up the last session, at
// the user's cost, and prints only rough ages. So its chat files are read, for no more than a list:
// a session's history still comes from Gemini itself.
import { open } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { listOf, optional } from '../acp/lenient';
import type { PastSession } from '../contract';
import { parseJson } from '../json';
import type { Setting } from '../types/agent-type';
import { namesIn, readConfig } from '../types/config-files';
import { geminiHome } from '../types/gemini-config';
import { section } from '../types/user-config';
import { realFolder, timeOf } from './list';

const CHAT_FILE = /^session-.*\.jsonl?$/;

const messageSchema = z.object({
  type: z.string(),
  content: z.union([
    z.string(),
    listOf(z.object({ text: z.string() })).transform((parts) =>
      parts.map(({ text }) => text).join(' '),
    ),
  ]),
});

const factsSchema = z.object({
  sessionId: optional(z.string()),
  lastUpdated: optional(z.string()),
  summary: optional(z.string()),
  kind: optional(z.string()),
  messages: optional(listOf(messageSchema)),
});

/** A record is a message, the facts of the session, or a change to them. */
const recordSchema = z.union([
  messageSchema.transform((message): Facts => ({ messages: [message] })),
  z.object({ $set: factsSchema }).transform(({ $set }) => $set),
  factsSchema,
]);

type Facts = z.infer<typeof factsSchema>;

export async function geminiSessions(
  setting: Setting,
  signal: AbortSignal,
): Promise<PastSession[]> {
  const sessions: PastSession[] = [];
  for (const chats of await chatFolders(setting)) {
    for (const name of namesIn(chats).filter((each) => CHAT_FILE.test(each))) {
      signal.throwIfAborted();
      // Gemini deletes old files as it starts, and skips those that it cannot read.
      const session = await sessionIn(path.join(chats, name)).catch(() => undefined);
      if (session) {
        sessions.push(session);
      }
    }
  }
  return sessions;
}

/** Gemini keeps its own context, that of hooks and the results of calls as the user's messages. */
export function isGeminiAddition(text: string): boolean {
  return /^\s*(<(session|hook)_context>|\[Function Response: )/.test(text);
}

async function chatFolders({ folder, env }: Setting): Promise<string[]> {
  const home = geminiHome(env);
  const here = await realFolder(folder);
  const projects = section(readConfig(path.join(home, 'projects.json')), 'projects');
  const folders: string[] = [];
  for (const [project, name] of Object.entries(projects)) {
    if (typeof name === 'string' && (await realFolder(project)) === here) {
      folders.push(path.join(home, 'tmp', name, 'chats'));
    }
  }
  return folders;
}

/**
 * Undefined for a subagent's session, and for one in which the user said nothing. Gemini writes
 * such a file whenever it loads a session.
 */
async function sessionIn(file: string): Promise<PastSession | undefined> {
  let facts: Facts = {};
  let opening: string | undefined;
  for await (const text of recordsIn(file)) {
    const { messages = [], ...changed } = recordSchema.safeParse(parseJson(text)).data ?? {};
    facts = { ...facts, ...changed };
    opening ??= messages.find(isPrompt)?.content;
  }
  const { sessionId, summary, lastUpdated, kind } = facts;
  return sessionId && opening && kind !== 'subagent'
    ? { sessionId, title: summary ?? opening, time: timeOf(lastUpdated) }
    : undefined;
}

/** Older versions wrote one record to a file, and newer ones write one to a line. */
async function* recordsIn(file: string): AsyncGenerator<string> {
  const handle = await open(file);
  try {
    yield* file.endsWith('.json') ? [await handle.readFile('utf8')] : handle.readLines();
  } finally {
    await handle.close();
  }
}

function isPrompt({ type, content }: z.infer<typeof messageSchema>): boolean {
  return type === 'user' && /^\s*[^\s/?]/.test(content) && !isGeminiAddition(content);
}
