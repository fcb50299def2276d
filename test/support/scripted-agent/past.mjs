import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { request, send } from './wire.mjs';

const PAGE_SIZE = 2;

export function readPast(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
}

export function addToPast(file, session) {
  writeFileSync(file, JSON.stringify([...readPast(file), session]));
}

/** Of every folder, as from an agent that ignores `cwd`. */
export function pageOf(past, cursor) {
  const start = Number(cursor ?? 0);
  const end = start + PAGE_SIZE;
  return {
    sessions: past.slice(start, end).map((session) => ({ ...session, replay: undefined })),
    nextCursor: end < past.length ? String(end) : null,
  };
}

export async function replay({ sessionId, replay: items = [] }) {
  for (const item of items) {
    if (item === 'hang') {
      await new Promise(() => {});
    } else if (item.asks) {
      const options = ['allow_once', 'reject_once'].map((id) => ({
        kind: id,
        optionId: id,
        name: id,
      }));
      const params = { sessionId, toolCall: item.asks, options };
      const { outcome } = await request('session/request_permission', params);
      const content = { type: 'text', text: `I was told ${outcome.optionId}.` };
      report(sessionId, { sessionUpdate: 'agent_message_chunk', content });
    } else {
      report(sessionId, item);
    }
  }
}

function report(sessionId, update) {
  send({ method: 'session/update', params: { sessionId, update } });
}
