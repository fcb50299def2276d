import { describe, expect, test } from 'vitest';
import { formOf } from '../../src/agents/acp/form';
import { cannedAgent } from './support/canned-agent';
import { Listener } from './support/listener';
import { NEVER, TestSite } from './support/site';

function form(properties: object, required?: string[]) {
  return { mode: 'form', message: 'Well?', requestedSchema: { properties, required } };
}

const questionOf = (params: object) => formOf(params).question;

const TITLED = [{ const: 'a', title: 'First' }, { const: 'b' }];
const CHOICES = [
  { value: 'a', title: 'First' },
  { value: 'b', title: 'b' },
];

test.each([
  [
    {
      type: 'string',
      title: 'Name',
      description: 'Yours',
      minLength: 1,
      maxLength: 9,
      default: 'x',
    },
    { type: 'text', title: 'Name', description: 'Yours', least: 1, most: 9, initial: 'x' },
  ],
  [{ type: 'string', title: null, minLength: 'one', default: 7, oneOf: null }, { type: 'text' }],
  [
    { type: 'integer', minimum: 0, maximum: 5, default: 2 },
    { type: 'integer', least: 0, most: 5, initial: 2 },
  ],
  [
    { type: 'boolean', default: false },
    { type: 'boolean', initial: false },
  ],
  [
    { type: 'string', oneOf: TITLED, default: 'b' },
    { type: 'choice', choices: CHOICES, initial: 'b' },
  ],
  [
    { type: 'string', enum: ['a', 'b'], enumNames: ['First'], default: 'gone' },
    { type: 'choice', choices: CHOICES },
  ],
  [
    { type: 'array', items: { anyOf: TITLED }, minItems: 1, default: ['gone', 'a'] },
    { type: 'choices', choices: CHOICES, least: 1, initial: ['a'] },
  ],
])('the property %j becomes a field', (property, field) => {
  expect(questionOf(form({ it: property }, ['it']))).toEqual({
    message: 'Well?',
    fields: [{ name: 'it', title: 'it', isRequired: true, ...field }],
  });
});

test('a field that cannot be shown is left out only if the agent can do without it', () => {
  const properties = { deep: { type: 'object' }, list: { type: 'array', items: {} } };
  const withName = { ...properties, name: { type: 'string' } };

  expect(questionOf(form(withName)).fields).toMatchObject([{ name: 'name', isRequired: false }]);
  expect(() => questionOf(form(withName, ['list']))).toThrow(/"list".*needs choices/);
  expect(() => questionOf(form(properties))).toThrow('None of its fields');
  expect(questionOf(form({})).fields).toEqual([]);
});

describe('a request', () => {
  async function answerTo(params: unknown, during: string, listener = new Listener()) {
    const site = new TestSite();
    const before = [{ id: 'form', method: 'elicitation/create', params }];
    const result = { sessionId: 'new', stopReason: 'end_turn' };
    const agent = await site.connect('mine', cannedAgent({ [during]: { before, result } }));
    await agent.prompt(['Go'], listener, NEVER);
    const { result: answer } = site.sent.find(({ id }) => id === 'form');
    return { answer, site, asked: listener.questions };
  }

  test("gets the owner's values, and is withdrawn with its turn", async () => {
    const listener = new Listener();
    listener.reply = { action: 'accept', values: { it: 'yes' } };

    const params = form({ it: { type: 'string' } });
    const { answer, site, asked } = await answerTo(params, 'session/prompt', listener);

    expect(site.sent[0].params.clientCapabilities.elicitation).toEqual({ form: {} });
    expect(answer).toEqual({ action: 'accept', content: { it: 'yes' } });
    expect(asked).toMatchObject([{ signal: { aborted: true } }]);
  });

  test.each([
    ['for an address', { mode: 'url', message: 'Go', url: 'https://example.com' }, 'mode'],
    ['without a message', { ...form({}), message: undefined }, 'message'],
    ['that is no object', 'hello', 'expected object'],
  ])('%s is declined, and the log says why', async (_what, params, why) => {
    const { answer, site, asked } = await answerTo(params, 'session/prompt');

    expect({ answer, asked }).toEqual({ answer: { action: 'decline' }, asked: [] });
    expect(site.warnings).toEqual([expect.stringContaining(why)]);
  });

  test('outside a turn is cancelled', async () => {
    const { answer, asked } = await answerTo(form({}), 'session/new');

    expect({ answer, asked }).toEqual({ answer: { action: 'cancel' }, asked: [] });
  });
});
