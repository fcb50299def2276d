import path from 'node:path';
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { describe, expect, test } from 'vitest';
import type { GateAnswer } from '../../src/agents/contract';
import { Turn } from '../../src/agents/turn/turn';
import { agentType } from '../../src/agents/types';
import { deferred } from '../../src/common/deferred';
import type { Call } from '../../src/ledger/call';
import { ALLOW, DENY, Listener } from './support/listener';
import { NEVER } from './support/site';

const FOLDER = path.resolve('/no/such/project');
const LS: Call = { kind: 'shell', command: 'ls' };
const LS_FIELDS = { kind: 'execute', rawInput: { command: 'ls' } } as const;

type Fields = Omit<ToolCallUpdate, 'toolCallId'>;

function startTurn(type: string, listener = new Listener(), unfinished = new Set<string>()) {
  const turn = new Turn(agentType(type), FOLDER, listener, unfinished);
  const report = (sessionUpdate: string, toolCallId: string, fields: Fields) =>
    turn.onUpdate({ sessionUpdate, toolCallId, ...fields } as SessionUpdate);
  return {
    turn,
    listener,
    say: (text: string) =>
      turn.onUpdate({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
    begin: (id: string, fields: Fields) => report('tool_call', id, { title: 'Tool', ...fields }),
    update: (id: string, fields: Fields) => report('tool_call_update', id, fields),
    request: (toolCallId: string, fields: Fields = {}, signal = NEVER) =>
      turn.onRequest({ toolCallId, ...fields }, signal),
    hook: (id: string | undefined, call: Call, input: unknown = {}) =>
      turn.onHook({ type: 'call', id, input, call }, NEVER),
  };
}

describe('requests', () => {
  test('a call is asked about once, however often the agent asks', async () => {
    const { listener, begin, request } = startTurn('mine');
    begin('a', LS_FIELDS);

    expect(await Promise.all([request('a'), request('a', LS_FIELDS)])).toEqual([ALLOW, ALLOW]);
    expect(listener.asked).toMatchObject([{ id: 'a', call: LS }]);
  });

  test('another command under an allowed id is a call of its own', async () => {
    const listener = new Listener((call) =>
      'command' in call && call.command === 'ls' ? ALLOW : DENY,
    );
    const { request } = startTurn('mine', listener);

    expect(await request('a', LS_FIELDS)).toEqual(ALLOW);
    expect(await request('a', { ...LS_FIELDS, rawInput: { command: 'pwd' } })).toEqual(DENY);
    expect(listener.story).toEqual(['call a: shell', 'call a#2: shell']);
  });

  test('an allow is spent when its call has finished', async () => {
    const { listener, request, update } = startTurn('mine');
    await request('a', LS_FIELDS);
    update('a', { status: 'completed' });
    update('a', { status: 'completed' });
    await request('a', LS_FIELDS);

    expect(listener.story).toEqual(['call a: shell', 'result a: completed', 'call a#2: shell']);
    expect(listener.asked).toHaveLength(2);
  });

  test('a gate that fails denies', async () => {
    const { request } = startTurn('mine', new Listener(() => Promise.reject(new Error('No disk'))));
    expect(await request('a', LS_FIELDS)).toEqual({
      allow: false,
      reason: expect.stringContaining('No disk'),
    });
  });

  test('an allow that crosses with a stop is not passed on', async () => {
    const answer = deferred<GateAnswer>();
    const { turn, listener, request } = startTurn('mine', new Listener(() => answer.promise));
    const pending = request('a', LS_FIELDS);
    answer.resolve(ALLOW);
    turn.withdraw();

    expect(await pending).toMatchObject({ allow: false });
    expect(listener.asked[0].signal.aborted).toBe(true);
    expect(await request('b', LS_FIELDS)).toMatchObject({ allow: false });
    expect(listener.asked).toHaveLength(1);
  });

  test('a denied call has a result only if it ran all the same', async () => {
    const { listener, request, update } = startTurn('mine', new Listener(() => DENY));
    await Promise.all([request('a', LS_FIELDS), request('b', LS_FIELDS)]);
    update('a', { status: 'failed' });
    update('b', { status: 'completed' });

    expect(listener.story).toEqual(['call a: shell', 'call b: shell', 'result b: completed']);
  });
});

describe('events', () => {
  test('the late end of a call from an earlier turn or process is not a new call', async () => {
    const unfinished = new Set<string>();
    const first = startTurn('mine', new Listener(), unfinished);
    await first.request('a', LS_FIELDS);
    first.turn.end();

    const { listener, update } = startTurn('mine', new Listener(), unfinished);
    update('a', { title: 'ls', status: 'completed' });
    update('before the restart', { status: 'failed' });
    update('unasked', { status: 'completed' });

    expect(listener.story).toEqual(['call unasked: other', 'result unasked: completed']);
  });

  test('a call is shown once its input is known, and before any later text', () => {
    const { listener, begin, update, say } = startTurn('claude');
    begin('a', { name: 'Bash', rawInput: {} });
    update('a', { rawInput: { command: 'ls' } });
    update('a', { rawInput: {} });
    begin('b', { name: 'Bash', rawInput: {} });
    say('Wait.');

    expect(listener.story).toEqual(['call a: shell', 'call b: other', 'reply: Wait.']);
  });

  test.each<[Fields, string]>([
    [{ rawOutput: 'plain', content: [text('```plain```')] }, 'plain'],
    [{ rawOutput: { output: '<wrapped>' }, content: [text('one'), text('two')] }, 'one\ntwo'],
    [{ rawOutput: { content: 'inside' } }, 'inside'],
    [{ rawOutput: { exit_code: 0 } }, ''],
    [{ rawOutput: { count: 2 } }, '{"count":2}'],
  ])('the output of %j is %j', (fields, output) => {
    const { listener, update } = startTurn('mine');
    update('a', { ...fields, status: 'completed' });
    expect(listener.events.at(-1)).toMatchObject({ type: 'result', output });
  });
});

describe('codex', () => {
  const delta = (data: string) => ({ _meta: { terminal_output_delta: { data } } });

  test('a hook and ACP tell of one call, with its streamed output', async () => {
    const { turn, listener, hook, begin, update, say } = startTurn('codex');
    await hook('a', LS);
    begin('a', { kind: 'read', status: 'in_progress', locations: [{ path: FOLDER }] });
    update('a', delta('one '));
    turn.onRan({ type: 'ran', id: 'a', output: 'from the hook' });
    say('Meanwhile.');
    update('a', { ...delta('two'), status: 'failed' });

    expect(listener.story).toEqual([
      'call a: shell',
      'reply: Meanwhile.',
      'result a: failed one two',
    ]);
  });

  test('a call that ACP never reports has the result that the hook saw', async () => {
    const { turn, listener, hook, say } = startTurn('codex');
    await hook('a', LS);
    turn.onRan({ type: 'ran', id: 'a', output: 'files' });
    say('Done.');

    expect(listener.story).toEqual(['call a: shell', 'result a: completed files', 'reply: Done.']);
  });

  test('endless output is cut', async () => {
    const { listener, update } = startTurn('codex');
    for (let count = 0; count < 10; count++) {
      update('a', delta('x'.repeat(1_000_000)));
    }
    update('a', { status: 'completed' });

    expect(listener.story.at(-1).length).toBeLessThan(4_000_100);
    expect(listener.story.at(-1).slice(-50)).toContain('was not kept');
  });

  test('its own request about an allowed patch or MCP call raises no second question', async () => {
    const { listener, hook, begin, request } = startTurn('codex');
    const file = path.join(FOLDER, 'a');
    await hook('a', { kind: 'edit', paths: [file], diffs: [] });
    await request('a', { kind: 'edit', locations: [{ path: file }] });
    await hook('b', { kind: 'other', name: 'mcp__my_web__ping', input: '' });
    begin('b', { rawInput: { server: 'my-web', tool: 'ping' }, _meta: { is_mcp_tool_call: true } });
    await request('b', { kind: 'execute' });

    expect(listener.asked.map(({ id }) => id)).toEqual(['a', 'b']);
  });

  test('its own request about another file, or to leave the sandbox, does', async () => {
    const { listener, hook, request } = startTurn('codex');
    await hook('a', { kind: 'edit', paths: [path.join(FOLDER, 'a')], diffs: [] });
    await request('a', { kind: 'edit', locations: [{ path: path.join(FOLDER, 'b') }] });
    await hook('b', LS);
    await request('b', LS_FIELDS);

    expect(listener.asked.map(({ id }) => id)).toEqual(['a', 'a#2', 'b', 'b#2']);
    expect(listener.asked[3].call).toEqual({ ...LS, leavesSandbox: true });
  });

  test('the owner is not asked again when the command that they approved leaves the sandbox', async () => {
    const { listener, hook, request } = startTurn(
      'codex',
      new Listener(() => ({ allow: true, byOwner: true })),
    );
    await hook('a', LS);
    await request('a', LS_FIELDS);
    await request('a', { kind: 'execute', rawInput: { command: 'touch b' } });

    expect(listener.asked.map(({ call }) => call)).toEqual([
      LS,
      { kind: 'shell', command: 'touch b', leavesSandbox: true },
    ]);
  });

  test('a notice is no call', () => {
    const { turn, listener, begin } = startTurn('codex');
    begin('subagent-completed-1', { status: 'completed' });
    turn.end();
    expect(listener.story).toEqual([]);
  });
});

describe('copilot', () => {
  test('a hook finds its call by the input, whichever comes first', async () => {
    const { listener, hook, begin, update } = startTurn('copilot');
    begin('a', LS_FIELDS);
    begin('b', LS_FIELDS);
    await hook(undefined, LS, LS_FIELDS.rawInput);
    await hook(undefined, LS, LS_FIELDS.rawInput);
    await hook(undefined, LS, LS_FIELDS.rawInput);
    begin('c', LS_FIELDS);
    ['a', 'b', 'c'].forEach((id) => update(id, { status: 'completed' }));

    const ids = listener.asked.map(({ id }) => id);
    expect(new Set(ids).size).toBe(3);
    expect(listener.story).toEqual([
      ...ids.map((id) => `call ${id}: shell`),
      ...ids.map((id) => `result ${id}: completed`),
    ]);
  });
});

describe('opencode', () => {
  test('a request waits for its input, and one for an outside folder is the same call', async () => {
    const { listener, begin, update, request } = startTurn('opencode');
    const file = path.resolve(FOLDER, '../a');
    begin('a', { title: 'read', rawInput: {} });
    const outside = request('a', { kind: 'other', title: '..', rawInput: { filepath: file } });
    update('a', { status: 'in_progress', rawInput: { filePath: file } });
    await outside;
    await request('a', { kind: 'read', rawInput: {} });

    expect(listener.asked).toMatchObject([{ call: { kind: 'read', paths: [file] } }]);
  });

  test('a to-do list becomes the plan', () => {
    const { listener, begin, update } = startTurn('opencode');
    const todos = [
      { content: 'Keep', status: 'pending' },
      { content: 'Drop', status: 'cancelled' },
    ];
    begin('a', { title: 'todowrite' });
    update('a', { status: 'completed', rawInput: { todos } });

    expect(listener.story.at(-1)).toBe('plan: Keep');
  });
});

function text(words: string) {
  return { type: 'content', content: { type: 'text', text: words } } as const;
}
