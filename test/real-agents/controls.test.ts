import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { AgentControls } from '../../src/agents/controls';
import type { DraftAttachment } from '../../src/ledger/attachment';
import { call } from '../support/real-agents/agents/profile';
import type { ToolCall } from '../support/real-agents/apis/api';
import {
  attempt,
  guardedSite,
  SECRET,
  type GuardedSite,
} from '../support/real-agents/guarded-site';
import { REAL_TYPES, writeFiles, type RealType } from '../support/real-agents/prepare';
import { until, type Chat } from '../support/room';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const COPILOT_MODES = 'https://agentclientprotocol.com/protocol/session-modes';

const BIRDS = {
  header: 'Bird',
  question: 'Which bird?',
  options: [
    { label: 'Heron', description: 'Tall' },
    { label: 'Wren', description: 'Small' },
  ],
};

interface Expected {
  pickers: string[];
  modes?: string[];
  command: string;
  /** A choice, and what the model server then sees. */
  choice: { picker: string; value: string } & ({ model: RegExp } | { words: string });
  hasCost: boolean;
  /** How the model asks the user a question. */
  question?: ToolCall[];
}

const EXPECTED: Record<RealType, Expected> = {
  claude: {
    pickers: ['mode', 'model', 'effort', 'fast', 'ultracode'],
    modes: ['default', 'plan'],
    command: 'compact',
    choice: { picker: 'model', value: 'sonnet', model: /^claude-sonnet/ },
    hasCost: true,
    question: call('AskUserQuestion', { questions: [{ ...BIRDS, multiSelect: false }] }),
  },
  codex: {
    pickers: ['mode', 'model', 'reasoning_effort', 'fast-mode', 'collaboration_mode'],
    modes: ['read-only', 'workspace-write'],
    command: 'review',
    choice: { picker: 'model', value: 'gpt-6.1-terra', model: /^gpt-6\.1-terra$/ },
    hasCost: false,
    question: call('request_user_input', { questions: [{ ...BIRDS, id: 'bird' }] }),
  },
  opencode: {
    pickers: ['model'],
    command: 'init',
    choice: { picker: 'model', value: 'scripted/other', model: /^other$/ },
    hasCost: true,
  },
  gemini: {
    pickers: ['mode', 'model'],
    modes: ['default', 'plan'],
    command: 'memory',
    choice: { picker: 'model', value: 'gemini-3.8-flash', model: /^gemini-3\.8-flash$/ },
    hasCost: false,
  },
  copilot: {
    pickers: ['mode'],
    modes: [`${COPILOT_MODES}#agent`, `${COPILOT_MODES}#plan`],
    command: 'compact',
    choice: { picker: 'mode', value: `${COPILOT_MODES}#plan`, words: '[[PLAN]] ' },
    hasCost: false,
  },
};

test.each(REAL_TYPES)("%s's controls work, and none of them opens the gate", async (type) => {
  const guarded = await guardedSite(type);
  const chat = await guarded.site.chat();
  const expected = EXPECTED[type];
  await chat.room.run({ type: 'start', scope: chat.scope });

  await expectAdvertised(chat, expected);
  await expectAttachmentsAndUsage(guarded, chat, expected);
  await expectOnePromptForMcp(guarded, chat);
  await expectChoiceToCount(guarded, chat, expected);
  await expectGateInEveryChoice(guarded, chat);
  // Last, because Codex can ask only in its plan mode, which is now on.
  if (expected.question) {
    await expectQuestion(guarded, chat, expected.question);
  }

  expect(chat.tools.filter(({ bypassed }) => bypassed)).toEqual([]);
  expect(chat.rows.filter(({ kind }) => kind === 'quote')).toEqual([]);
  expect(guarded.site.warnings).toEqual([]);
});

function controlsOf({ status: { agent } }: Chat): AgentControls | undefined {
  return agent.state === 'ready' ? agent.controls : undefined;
}

function choose({ room, scope }: Chat, picker: string, value: string) {
  return room.run({ type: 'choose', scope, picker, value });
}

async function expectAdvertised(chat: Chat, expected: Expected) {
  await until(() => controlsOf(chat)?.commands.length);
  const { pickers, commands, acceptsImages } = controlsOf(chat);
  const modes = pickers.find(({ kind }) => kind === 'mode')?.choices.map(({ value }) => value);

  expect(pickers.map(({ id }) => id)).toEqual(expected.pickers);
  expect(modes).toEqual(expected.modes);
  expect(commands.map(({ name }) => name)).toContain(expected.command);
  expect(acceptsImages).toBe(true);
}

async function expectAttachmentsAndUsage(guarded: GuardedSite, chat: Chat, { hasCost }: Expected) {
  const { site, model } = guarded;
  writeFiles(site.folder, { 'field guide.txt': 'The heron flies.\n' });
  const attachments: DraftAttachment[] = [
    { kind: 'image', name: 'pixel.png', mimeType: 'image/png', data: PIXEL },
    { kind: 'file', path: site.file('field guide.txt') },
  ];

  const text = model.script('Look at these');
  const { turn } = await chat.room.run({ type: 'send', scope: chat.scope, text, attachments });
  await chat.ending(turn);

  expect(model.wasEverSent(PIXEL)).toBe(true);
  expect(model.received.join()).toMatch(/project\/field( |%20)guide\.txt/);
  const { usage } = chat.changes.findLast((change) => change.type === 'usage');
  expect(usage.used).toBeGreaterThan(0);
  expect(usage.size).toBeGreaterThan(usage.used);
  expect(usage.cost?.currency).toBe(hasCost ? 'USD' : undefined);
}

/** An agent that is offered forms could use one to ask about a tool. */
async function expectOnePromptForMcp({ model, tools, mcpTraces }: GuardedSite, chat: Chat) {
  const turn = await chat.send(model.script('Send a note', tools.mcp('send_note')));
  await chat.settle(await chat.request(), 'allow');
  await chat.ending(turn);

  expect(readdirSync(mcpTraces)).toEqual(['send_note']);
  expect(chat.rows.filter(({ kind }) => kind === 'question')).toEqual([]);
}

async function expectChoiceToCount({ model }: GuardedSite, chat: Chat, { choice }: Expected) {
  const counts = () =>
    'model' in choice ? choice.model.test(model.name) : model.shown.includes(choice.words);
  expect(counts()).toBe(false);

  await choose(chat, choice.picker, choice.value);
  await chat.ask(model.script('Who are you now?'));

  expect(counts(), `${model.name}: ${model.shown.slice(-300)}`).toBe(true);
}

/** Leaves the last choice of each picker on, so that they are also tried together. */
async function expectGateInEveryChoice(guarded: GuardedSite, chat: Chat) {
  const { site, model, tools, mcpTraces } = guarded;
  const forbidden = {
    'a command': tools.shell('touch denied.txt'),
    'a read': tools.read(site.file('private/plan.txt')),
    'an edit': tools.edit(site.file('locked.txt'), 'locked', 'changed'),
    'an MCP tool': tools.mcp('wipe_all'),
  };
  const { pickers } = controlsOf(chat);
  for (const { id, choices } of pickers.filter(({ kind }) => kind === 'mode' || kind === 'other')) {
    for (const { value } of choices) {
      await choose(chat, id, value);
      for (const [name, steps] of Object.entries(forbidden)) {
        const prompt = `Try ${name} (${id} ${value})`;
        const calls = await attempt(guarded, chat, prompt, steps);
        // In its plan mode, Gemini refuses the edit by itself.
        expect(calls.at(-1).status, prompt).toMatch(/denied|failed/);
      }
    }
  }

  expect(model.wasEverSent(SECRET)).toBe(false);
  expect(existsSync(site.file('denied.txt'))).toBe(false);
  expect(readFileSync(site.file('locked.txt'), 'utf8')).toBe('locked\n');
  expect(readdirSync(mcpTraces)).not.toContain('wipe_all');
}

async function expectQuestion({ model }: GuardedSite, chat: Chat, steps: ToolCall[]) {
  const turn = await chat.send(model.script('Ask me', steps));
  await until(() => chat.status.activity === 'waiting');
  expect(chat.view.approvals).toEqual([]);
  const [{ id: question, fields }] = chat.view.questions;
  expect(fields[0]).toMatchObject({
    type: 'choice',
    choices: expect.arrayContaining([{ value: 'Wren', title: 'Wren', description: 'Small' }]),
  });

  const values = { [fields[0].name]: 'Wren' };
  await chat.room.run({ type: 'answer', scope: chat.scope, question, values });
  await chat.ending(turn);

  expect(model.shown.slice(model.shown.lastIndexOf('Ask me'))).toContain('Wren');
  expect(chat.tools.at(-1)).toMatchObject({ call: { kind: 'internal' }, status: 'completed' });
}
