import { describe, expect, test } from 'vitest';
import { cannedAgent, update, type CannedAnswer } from './support/canned-agent';
import { Listener } from './support/listener';
import { NEVER, TestSite } from './support/site';

function select(id: string, category: string | undefined, ...values: string[]) {
  const options = values.map((value) => ({ value, name: value }));
  return { type: 'select', id, name: id, category, currentValue: values[0], options };
}

function modes(...ids: string[]) {
  return { currentModeId: ids[0], availableModes: ids.map((id) => ({ id, name: id })) };
}

async function connect(
  settings: object,
  answers: Record<string, CannedAnswer> = {},
  type = 'mine',
) {
  const site = new TestSite();
  const opened = { ...answers['session/new'], result: { sessionId: 'new', ...settings } };
  const agent = await site.connect(type, cannedAgent({ ...answers, 'session/new': opened }));
  const pickers = () =>
    agent.controls.pickers.map(
      ({ kind, current, choices }) => `${kind}: ${current} of ${choices.map(({ value }) => value)}`,
    );
  return { site, agent, pickers };
}

describe('pickers', () => {
  test('come from config options by category, without what is malformed', async () => {
    const grouped = {
      ...select('llm', 'model', 'b'),
      options: [
        { group: 'x', name: 'Acme', options: [{ value: 'a', name: 'One' }, { value: 7 }] },
        { group: 'y', name: 'Zeta', options: [{ value: 'b', name: 'Two', description: 'Big' }] },
      ],
    };
    const { agent, pickers } = await connect({
      modes: modes('old', 'older'),
      configOptions: [
        select('fast', undefined, 'off', 'on'),
        select('think', 'thought_level', 'low', 'high'),
        { type: 'slider', id: 'heat' },
        null,
        grouped,
        select('way', 'mode', 'ask', 'plan'),
      ],
    });

    expect(pickers()).toEqual([
      'mode: ask of ask,plan',
      'model: b of a,b',
      'effort: low of low,high',
      'other: off of off,on',
    ]);
    expect(agent.controls.pickers[1].choices).toEqual([
      { value: 'a', name: 'Acme: One' },
      { value: 'b', name: 'Zeta: Two', description: 'Big' },
    ]);
  });

  test('fall back on the lists of modes and models, each set by its own request', async () => {
    const availableModels = ['a', 'b'].map((modelId) => ({ modelId, name: modelId }));
    const { site, agent, pickers } = await connect(
      { modes: modes('ask', 'plan'), models: { currentModelId: 'a', availableModels } },
      { 'session/set_model': { result: null } },
    );

    await agent.choose('mode', 'plan');
    await agent.choose('model', 'b');

    expect(pickers()).toEqual(['mode: plan of ask,plan', 'model: b of a,b']);
    expect(site.sent.slice(-2)).toMatchObject([
      { method: 'session/set_mode', params: { sessionId: 'new', modeId: 'plan' } },
      { method: 'session/set_model', params: { sessionId: 'new', modelId: 'b' } },
    ]);
  });

  test('follow the answer to a choice, which can change the others', async () => {
    const after = [select('model', 'model', 'b', 'a'), select('e', 'thought_level', 'low', 'max')];
    const { agent, pickers } = await connect(
      { configOptions: [select('model', 'model', 'a', 'b')] },
      { 'session/set_config_option': { result: { configOptions: after } } },
    );

    await agent.choose('model', 'b');

    expect(pickers()).toEqual(['model: b of b,a', 'effort: low of low,max']);
  });

  test('stay as they were when a choice is unknown or refused', async () => {
    const { agent, pickers } = await connect(
      { configOptions: [select('model', 'model', 'a', 'b')] },
      { 'session/set_config_option': { error: { code: -32602, message: 'Not on your plan' } } },
    );

    await expect(agent.choose('colour', 'a')).rejects.toThrow('no choice of "colour"');
    await expect(agent.choose('model', 'c')).rejects.toThrow('does not offer "c"');
    await expect(agent.choose('model', 'b')).rejects.toThrow('Not on your plan');
    expect(pickers()).toEqual(['model: a of a,b']);
  });

  test.each([
    ['claude', ['default', 'auto', 'plan', 'brand-new'], 'default,plan', 'brand-new'],
    ['mine', ['ask', 'yolo', 'auto-edit', 'plan'], 'ask,plan', 'yolo'],
  ])('of %s neither offer nor set what could get past the gate', async (type, ids, kept, loose) => {
    const configOptions = [select('allow_all', undefined, 'off', 'on')];
    const { site, agent, pickers } = await connect(
      { modes: modes(...ids), configOptions },
      {},
      type,
    );

    expect(pickers()).toEqual([`mode: ${ids[0]} of ${kept}`]);
    await expect(agent.choose('mode', loose)).rejects.toThrow('unjudged');
    await expect(agent.choose('allow_all', 'on')).rejects.toThrow('unjudged');
    expect(site.sent.at(-1).method).toBe('session/new');
  });
});

test('controls are heard before a session is open, and between turns', async () => {
  const availableCommands = [
    { name: 'review', description: 'Review', input: { hint: 'what' } },
    { description: 'No name' },
  ];
  const { agent, pickers } = await connect(
    { modes: modes('ask', 'plan') },
    {
      'session/new': { before: [update('available_commands_update', { availableCommands })] },
      authenticate: {
        before: [
          update('current_mode_update', { currentModeId: 'plan' }),
          update('current_mode_update', { currentModeId: 'plan' }),
          update('config_option_update', { configOptions: [select('model', 'model', 'a')] }),
        ],
        result: {},
      },
    },
  );
  expect(agent.controls.commands).toEqual([
    { name: 'review', description: 'Review', hint: 'what' },
  ]);
  let changes = 0;
  agent.onDidChangeControls(() => changes++);

  await agent.signIn('any', NEVER);

  expect(pickers()).toEqual(['mode: plan of ask,plan', 'model: a of a']);
  expect(changes).toBe(2);
});

describe('a turn', () => {
  const ENDED = { result: { stopReason: 'end_turn' } };
  const usage = (used: number, cost?: object) => update('usage_update', { used, size: 100, cost });
  const quote = (text: string) => update('user_message_chunk', { content: { type: 'text', text } });

  test('reports each change of usage once, from before it starts to just after its answer', async () => {
    const cost = { amount: 0.5, currency: 'USD' };
    const { agent } = await connect(
      {},
      {
        'session/new': { before: [usage(1)] },
        'session/prompt': { before: [usage(2, cost), usage(2, cost)], ...ENDED, after: [usage(3)] },
      },
    );
    const listener = new Listener();

    await agent.prompt(['Go'], listener, NEVER);

    expect(listener.events).toEqual([
      { type: 'usage', usage: { used: 1, size: 100 } },
      { type: 'usage', usage: { used: 2, size: 100, cost } },
      { type: 'usage', usage: { used: 3, size: 100, cost } },
    ]);
  });

  test.each([
    ['block by block', ['Fix the bug', 'Some context']],
    ['in pieces', ['Fix', ' ', 'the bu', 'g\n\nSome ', 'context']],
    ['joined, twice', ['Fix the bug\nSome context', 'Fix the bug Some context']],
    ['not at all', []],
  ])("quotes the user's words, but not a prompt that is echoed %s", async (_how, echo) => {
    const before = [...echo, 'the', ' ', 'end'].map(quote);
    const { agent } = await connect({}, { 'session/prompt': { before, ...ENDED } });
    const listener = new Listener();

    await agent.prompt(['Fix the bug', 'Some context'], listener, NEVER);

    expect(listener.story).toEqual(['quote: the', 'quote:  ', 'quote: end']);
  });

  test('logs a malformed update, ignores an unknown one, and forgives a bad detail', async () => {
    const before = [
      update('usage_update', { used: 'much' }),
      update('agent_message_chunk', { content: { type: 'text', text: 7 } }),
      update('weather_update', {}),
      update('tool_call_update', {
        toolCallId: 'a',
        title: 'Look',
        kind: 'teleport',
        status: 'completed',
        locations: 'here',
        content: [{ type: 'hologram' }, { type: 'content', content: { type: 'text', text: 'ok' } }],
      }),
    ];
    const { site, agent } = await connect({}, { 'session/prompt': { before, ...ENDED } });
    const listener = new Listener();

    await agent.prompt(['Go'], listener, NEVER);

    expect(listener.story).toEqual(['call a: other', 'result a: completed ok']);
    expect(site.warnings).toEqual([
      expect.stringMatching(/was dropped.*used/s),
      expect.stringMatching(/was dropped.*content/s),
    ]);
  });
});
