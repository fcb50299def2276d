import path from 'node:path';
import { expect, test } from 'vitest';
import { geminiSessions } from '../../src/agents/past/gemini-chats';
import { writeFiles } from '../support/real-agents/prepare';
import { tempFolder } from '../support/sandbox';

const [EARLY, LATE] = ['2026-01-01T00:00:00Z', '2026-02-01T00:00:00Z'];
const CONTEXT = { type: 'user', content: [{ text: '<session_context>Linux</session_context>' }] };
const PROMPT = { type: 'user', content: [{ inlineData: {} }, { text: 'Count the birds' }] };

function lines(...records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

function list(folder: string, home: string) {
  const setting = { folder, args: [], env: { GEMINI_CLI_HOME: home } };
  return geminiSessions(setting, new AbortController().signal);
}

test('Gemini’s chat files give the sessions of the folder in which the user spoke', async () => {
  const [home, folder] = [tempFolder(), tempFolder()];
  const legacy = { sessionId: 'legacy', messages: [{ type: 'user', content: 'Feed them' }] };
  writeFiles(path.join(home, '.gemini'), {
    'projects.json': JSON.stringify({ projects: { [folder]: 'pond', [home]: 'other' } }),
    'tmp/other/chats/session-0.jsonl': lines({ sessionId: 'elsewhere' }, PROMPT),
    'tmp/pond/chats/session-1.jsonl': lines(
      { sessionId: 'plain', lastUpdated: EARLY },
      { $set: { messages: [CONTEXT] } },
      PROMPT,
      { $set: { lastUpdated: LATE } },
      { $rewindTo: 'some-message' },
    ),
    'tmp/pond/chats/session-2.jsonl':
      lines({ sessionId: 'torn' }, PROMPT, { $set: { summary: 'A census' } }) + '{"type":"us',
    'tmp/pond/chats/session-3.json': JSON.stringify(legacy, null, 2),
    'tmp/pond/chats/session-4.jsonl': lines({ sessionId: 'empty' }, CONTEXT),
    'tmp/pond/chats/session-5.jsonl': lines({ sessionId: 'child', kind: 'subagent' }, PROMPT),
    'tmp/pond/chats/session-6.jsonl/a-folder': '',
  });

  expect(await list(folder, home)).toEqual([
    { sessionId: 'plain', title: 'Count the birds', time: Date.parse(LATE) },
    { sessionId: 'torn', title: 'A census' },
    { sessionId: 'legacy', title: 'Feed them' },
  ]);
});

test('a Gemini that has never run has none', async () => {
  expect(await list(tempFolder(), tempFolder())).toEqual([]);
});
