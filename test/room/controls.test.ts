import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import type { DraftAttachment } from '../../src/ledger/attachment';
import { MOST_ATTACHED_TEXT, MOST_IMAGE_LENGTH } from '../../src/ledger/attachment-limits';
import type { Values } from '../../src/ledger/question';
import { Site, until, type Chat } from '../support/room';

function choose({ room, scope }: Chat, picker: string, value: string) {
  return room.run({ type: 'choose', scope, picker, value });
}

function lastReply(chat: Chat): string {
  return chat.rows.findLast((row) => row.kind === 'reply').text;
}

describe('a choice', () => {
  it('shows in the pickers, and is restored after a restart', async () => {
    const site = new Site('--controls');
    const first = await site.chat();
    await choose(first, 'model', 'large');
    await choose(first, 'effort', 'low');
    await choose(first, 'effort', 'high');
    const pickers = [{ current: 'ask' }, { current: 'large' }, { current: 'high' }];
    await expect.poll(() => first.status.agent).toMatchObject({ controls: { pickers } });
    await first.room.close();

    const chat = await site.chat();
    await chat.ask('settings');

    expect(site.pids).toHaveLength(2);
    expect(lastReply(chat)).toBe('mode=ask model=large effort=high');
    expect(chat.status.agent).toMatchObject({ controls: { pickers } });
  });

  it('that is refused, or not on offer, is not recorded', async () => {
    const site = new Site('--controls');
    const chat = await site.chat();

    await expect(choose(chat, 'model', 'retired')).rejects.toThrow('That model is retired');
    await expect(choose(chat, 'model', 'huge')).rejects.toThrow('does not offer "huge"');
    await chat.ask('settings');

    expect(lastReply(chat)).toContain('model=small');
    expect((await site.records()).map(({ verb }) => verb)).not.toContain('scope.configured');
  });
});

it('usage reaches the transcript, and survives a restart', async () => {
  const site = new Site();
  const first = await site.chat();
  const usage = { used: 900, size: 1000, cost: { amount: 0.25, currency: 'USD' } };

  await first.ask('usage 10 1000', 'usage 900 1000 0.25');

  expect(first.changes.findLast(({ type }) => type === 'usage')).toEqual({ type: 'usage', usage });
  await first.room.close();
  expect((await site.chat()).changes[0]).toMatchObject({ type: 'reset', usage });
});

describe('a question', () => {
  const VALUES = { name: 'quipu', workers: 3, strict: false, language: 'js', extras: ['docs'] };

  async function asked() {
    const site = new Site();
    const chat = await site.chat();
    const { room, scope } = chat;
    const turn = await chat.send('question');
    const { id: question } = await until(() => chat.view.questions[0]);
    const answer = (values?: Values) => room.run({ type: 'answer', scope, question, values });
    return { site, chat, turn, answer };
  }

  it('is answered, once its values are valid', async () => {
    const { chat, turn, answer } = await asked();
    expect(chat.status.activity).toBe('waiting');

    await expect(answer({ language: 'js' })).rejects.toThrow('"Name" needs an answer');
    await expect(answer({ ...VALUES, workers: 9 })).rejects.toThrow('"Workers" must be at most 8');
    await expect(answer({ ...VALUES, language: 'c' })).rejects.toThrow('one of the choices');
    await answer({ ...VALUES, unasked: 'dropped' });
    await chat.ending(turn);

    expect(JSON.parse(lastReply(chat))).toEqual({ action: 'accept', content: VALUES });
    expect(chat.rows[1]).toMatchObject({ kind: 'question', status: 'answered', values: VALUES });
    await expect(answer(VALUES)).rejects.toThrow('no longer waits');
  });

  it('is declined', async () => {
    const { chat, turn, answer } = await asked();

    await answer();
    await chat.ending(turn);

    expect(chat.story.slice(1)).toEqual([
      'question: declined',
      'reply: {"action":"decline"}',
      'ending: replied',
    ]);
  });

  it('is withdrawn by Stop, which the agent survives', async () => {
    const { site, chat, turn, answer } = await asked();

    await chat.stop();

    expect(await chat.ending(turn)).toMatchObject({ outcome: 'stopped' });
    expect(chat.story).toContain('question: withdrawn');
    await expect(answer(VALUES)).rejects.toThrow('no longer waits');
    await chat.ask('say more');
    expect(site.pids).toHaveLength(1);
  });

  it("is withdrawn by the agent's death", async () => {
    const { site, chat, turn } = await asked();

    process.kill(site.pids[0], 'SIGKILL');
    await chat.ending(turn);

    expect(chat.story.slice(1)).toEqual(['question: withdrawn', 'ending: failed']);
    expect(chat.view.questions).toEqual([]);
  });

  it('is withdrawn by a restart', async () => {
    const site = new Site();
    const holder = site.sendElsewhere('question');
    await until(async () => (await site.records()).some(({ verb }) => verb === 'question.asked'));
    holder.kill('SIGKILL');
    await once(holder, 'exit');

    const chat = await site.chat();

    expect(chat.story.slice(1)).toEqual(['question: withdrawn', 'ending: interrupted']);
    expect(chat.view.questions).toEqual([]);
  });
});

describe('attachments', () => {
  const PICTURE = { mimeType: 'image/png', data: 'cGljdHVyZQ==' } as const;
  const IMAGE: DraftAttachment = { kind: 'image', name: 'shot.png', ...PICTURE };
  const saying = (pattern: RegExp) => ({ type: 'text', text: expect.stringMatching(pattern) });

  async function ask(chat: Chat, text: string, ...attachments: DraftAttachment[]) {
    const { turn } = await chat.room.run({ type: 'send', scope: chat.scope, text, attachments });
    return chat.ending(turn);
  }

  it("of each kind follow the user's text, and a denied file is only named", async () => {
    const site = new Site('--controls');
    const file = site.file('my notes.txt');

    await ask(
      await site.chat(),
      'say thanks',
      { kind: 'file', path: file },
      { kind: 'file', path: site.file('.env') },
      { kind: 'folder', path: site.file('docs') },
      { kind: 'selection', path: file, startLine: 3, endLine: 4, text: 'two lines' },
      { kind: 'problems', name: 'Problems', text: 'a.ts:1 is wrong' },
      { kind: 'text', name: 'pasted.log', text: 'a log' },
      IMAGE,
    );

    expect(site.prompts[0].content).toEqual([
      { type: 'text', text: 'say thanks' },
      { type: 'resource_link', name: 'my notes.txt', uri: pathToFileURL(file).href },
      saying(/mentions the file .*\.env$/),
      saying(/mentions the folder .*docs$/),
      saying(/lines 3-4 of .*my notes\.txt.*two lines/s),
      saying(/problems.*a\.ts:1 is wrong/s),
      saying(/pasted\.log.*a log/s),
      { type: 'image', ...PICTURE },
    ]);
  });

  it('that are too large are refused, and nothing of the message is recorded', async () => {
    const site = new Site('--controls');
    const chat = await site.chat();
    const data = 'A'.repeat(MOST_IMAGE_LENGTH + 4);
    const text = 'a'.repeat(MOST_ATTACHED_TEXT + 1);

    await expect(ask(chat, 'Look', { ...IMAGE, data })).rejects.toThrow('shot.png is larger');
    await expect(ask(chat, 'Look', IMAGE, { kind: 'text', name: 'big.log', text })).rejects.toThrow(
      'big.log is longer',
    );

    const verbs = (await site.records()).map(({ verb }) => verb);
    expect(verbs).not.toContain('image.added');
    expect(verbs).not.toContain('channel.message');
  });

  it('are carried again by a retry', async () => {
    const site = new Site('--controls');
    const chat = await site.chat();
    await ask(chat, 'fail Overloaded', IMAGE, { kind: 'file', path: site.file('a.txt') });

    await chat.room.run({ type: 'retry', scope: chat.scope });
    await until(() => chat.endings.length === 2);

    const [first, second] = site.prompts.map(({ content }) => content);
    expect(first.map(({ type }) => type)).toEqual(['text', 'image', 'resource_link']);
    expect(second).toEqual(first);
  });

  it('with an image fail for an agent that takes none, and say so', async () => {
    const site = new Site();
    const chat = await site.chat();

    const ending = await ask(chat, 'Look', IMAGE);

    expect(ending).toMatchObject({
      outcome: 'failed',
      detail: expect.stringContaining('does not accept images'),
    });
    expect(site.prompts).toEqual([]);
    expect(await chat.ask('say fine')).toMatchObject({ outcome: 'replied' });
  });
});
