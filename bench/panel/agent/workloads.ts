import path from 'node:path';
import type { SessionUpdate, ToolCallContent, ToolKind } from '@agentclientprotocol/sdk';

const CHUNK_LENGTH = 40;

/** In chunks a second: a fast model. */
export const STEADY_RATE = 50;

/** The workloads that are paced, in updates a second. The others come all at once. */
export const RATES: Record<string, number | undefined> = { flood: 1000, steady: STEADY_RATE };

export type Workload = (count: number, turn: { id: string; folder: string }) => SessionUpdate[];

export const WORKLOADS: Record<string, Workload | undefined> = {
  flood: markdown,
  steady: markdown,

  /** Reads, edits and commands in turn, with three updates each. */
  tools: (count, { id, folder }) => range(count).flatMap((n) => toolCall(`${id}-${n}`, n, folder)),

  /** Questions and answers in turn. */
  history: (count) =>
    range(count).map((n) =>
      n % 2 === 0
        ? quote(`Question ${n}: why is loader${n} slow after an entry expires?`)
        : reply(`Answer ${n}: it reads the store **twice**. Check \`load${n}\`.\n\n${code(n)}`),
    ),
};

export function reply(text: string): SessionUpdate {
  return { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } };
}

/** Markdown in chunks of 40 characters, cut without regard for its syntax. */
function markdown(count: number): SessionUpdate[] {
  let text = '';
  for (let step = 1; text.length < count * CHUNK_LENGTH; step++) {
    text += section(step);
  }
  text = text.slice(0, count * CHUNK_LENGTH);
  const isInFence = (text.match(/^```/gm)?.length ?? 0) % 2 === 1;
  const chunks = range(count).map((n) => text.slice(n * CHUNK_LENGTH, (n + 1) * CHUNK_LENGTH));
  return [...chunks, ...(isInFence ? ['\n```'] : [])].map(reply);
}

function quote(text: string): SessionUpdate {
  return { sessionUpdate: 'user_message_chunk', content: { type: 'text', text } };
}

function toolCall(toolCallId: string, n: number, folder: string): SessionUpdate[] {
  const file = path.join(folder, 'src', `loader${n}.ts`);
  const { kind, title, result } = describeCall(n, file);
  const locations = [{ path: file }];
  return [
    { sessionUpdate: 'tool_call', toolCallId, title, kind, status: 'pending', locations },
    { sessionUpdate: 'tool_call_update', toolCallId, status: 'in_progress' },
    { sessionUpdate: 'tool_call_update', toolCallId, status: 'completed', content: [result] },
  ];
}

function describeCall(
  n: number,
  file: string,
): { kind: ToolKind; title: string; result: ToolCallContent } {
  const output = (text: string): ToolCallContent => ({
    type: 'content',
    content: { type: 'text', text },
  });
  switch (n % 3) {
    case 0:
      return { kind: 'read', title: `Read src/loader${n}.ts`, result: output(code(n)) };
    case 1: {
      const change = { path: file, oldText: 'const ttl = 10;\n', newText: 'const ttl = 100;\n' };
      return { kind: 'edit', title: `Edit src/loader${n}.ts`, result: { type: 'diff', ...change } };
    }
    default:
      return { kind: 'execute', title: `npm test -- loader${n}`, result: output('12 passing') };
  }
}

function section(step: number): string {
  const table = `| case | before | after |\n| --- | --- | --- |\n| cold | ${step + 40} ms | 21 ms |`;
  return [
    `## Step ${step}: tighten the cache`,
    `The loader in \`src/cache/loader${step}.ts\` reads the store **twice** when an entry expires, ` +
      'so a slow\nrequest can overwrite a newer one. Checking the age first removes the *second* read.',
    `- Keep the public signature of \`load${step}\`\n- Retry three times, then report the error`,
    code(step),
    step % 3 === 0 ? table : '> Callers do not need to change.',
    '',
  ].join('\n\n');
}

function code(n: number): string {
  return [
    '```ts',
    `export async function load${n}(id: string): Promise<Item> {`,
    '  const hit = cache.get(id);',
    `  if (hit && hit.age < ${100 + n}) return hit.value;`,
    '  return store.fetch(id, { retries: 3 });',
    '}',
    '```',
  ].join('\n');
}

function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
