import { describe, expect, test } from 'vitest';
import {
  liveReplies,
  nextBriefing,
  previewRewind,
  resend,
  rewind,
  rewindsOf,
} from '../support/rewind';
import { Chat, Site, until } from '../support/room';
import { Member, teamOf, useTool } from '../support/team';

/** A conversation of three turns, whose replies are "Ash", "Birch" and "Cedar". */
async function threeTurns(...flags: string[]) {
  const site = new Site(...flags);
  const chat = await site.chat();
  const turns = [];
  for (const tree of ['Ash', 'Birch', 'Cedar']) {
    turns.push((await chat.ask(`say ${tree}`)).turn);
  }
  const [ash, birch, cedar] = turns;
  return { site, chat, ash, birch, cedar };
}

describe('a rewind', () => {
  test('keeps the later rows, marked, and the agent goes on without them', async () => {
    const { site, chat, birch } = await threeTurns();
    expect(await previewRewind(chat, { before: birch })).toMatchObject({
      forgottenTurns: 2,
      restoredTurns: 0,
      files: [],
    });

    const row = await rewind(chat, { before: birch });

    expect(row).toMatchObject({ text: 'Rewound the conversation.', canBringBack: true });
    expect(chat.story).toContain('reply: Cedar');
    expect(liveReplies(chat)).toEqual(['Ash']);
    const briefing = await nextBriefing(site, chat);
    expect(briefing).toContain('{"you":"Ash"}');
    expect(briefing).not.toMatch(/Birch|Cedar/);
    await chat.ask('say Dogwood');
    expect(site.prompts.at(-1).blocks).toEqual(['say Dogwood']);
  });

  test('holds after a restart, although the agent could resume its session', async () => {
    const { site, chat, ash } = await threeTurns();
    await rewind(chat, { before: ash });
    await chat.room.close();

    expect(await nextBriefing(site, await site.chat())).not.toMatch(/Ash|Birch|Cedar/);
  });

  test('can stop in the middle of a turn', async () => {
    const site = new Site();
    const chat = await site.chat();
    await chat.ask('say Ash', 'think Hm.', 'say Birch');

    await rewind(chat, { before: chat.rows.findLast(({ kind }) => kind === 'reply').id });

    const briefing = await nextBriefing(site, chat);
    expect(briefing).toContain('{"you":"Ash"}');
    expect(briefing).not.toContain('{"you":"Birch"}');
  });

  test('is taken back, which rewinds what has come since, and so on', async () => {
    const { site, chat, birch } = await threeTurns();
    const first = await rewind(chat, { before: birch });
    await chat.ask('say Dogwood');
    expect(await previewRewind(chat, { bringBack: first.id })).toMatchObject({
      forgottenTurns: 1,
      restoredTurns: 2,
    });

    const second = await rewind(chat, { bringBack: first.id });

    expect(liveReplies(chat)).toEqual(['Ash', 'Birch', 'Cedar']);
    expect(rewindsOf(chat).map(({ canBringBack }) => canBringBack)).toEqual([false, true]);
    const briefing = await nextBriefing(site, chat);
    expect(briefing).toContain('Cedar');
    expect(briefing).not.toContain('Dogwood');
    await rewind(chat, { bringBack: second.id });
    expect(liveReplies(chat)).toEqual(['Ash', 'Dogwood']);
  });

  test('keeps from the agent a command’s result, a failed turn and the old usage', async () => {
    const site = new Site();
    const chat = await site.chat();
    const { room, scope } = chat;
    const { turn } = await chat.ask('usage 10 100');
    await chat.ask('fail Birch');
    await room.run({ type: 'runShell', scope, command: 'echo Cedar' });
    await until(() => chat.story.includes('shell: exited, pending'));

    await rewind(chat, { before: turn });
    await room.run({ type: 'retry', scope });

    expect(chat.changes.findLast(({ type }) => type === 'reset')).toHaveProperty(
      'usage',
      undefined,
    );
    expect(await nextBriefing(site, chat)).not.toMatch(/Birch|Cedar/);
  });

  test('withdraws a request that an earlier process left open', async () => {
    const site = new Site();
    const before = await site.chat();
    const turn = await before.send('run node --eval 1');
    await before.request();
    await before.room.close();
    const chat = await site.chat();

    await rewind(chat, { before: turn });

    await expect.poll(() => chat.view.approvals).toEqual([]);
  });

  test('is left out of a fork, which does not copy the old session, and of an export', async () => {
    const { site, chat, birch } = await threeTurns('--forks');
    const { room, scope } = chat;
    await rewind(chat, { before: birch });

    const fork = await Member.add(room, 'Fork', {}, { forkOf: chat.view.agents[0].id });
    const briefing = await nextBriefing(site, await fork.start());
    const { markdown } = await room.run({ type: 'exportMarkdown', scope });

    for (const text of [briefing, markdown]) {
      expect(text).toContain('Ash');
      expect(text).not.toContain('Birch');
    }
  });

  test('is refused, with the cause, where it makes no sense', async () => {
    const { chat, ash, cedar } = await threeTurns();
    const other = await Chat.begin(chat.room);
    await expect(rewind(other, { before: ash })).rejects.toThrow('has no message');
    await expect(rewind(chat, { bringBack: ash })).rejects.toThrow('has no rewind');
    await expect(rewind(chat, { before: ash }, 'files')).rejects.toThrow('nothing to rewind');
    await rewind(chat, { before: cedar });
    await expect(rewind(chat, { before: cedar })).rejects.toThrow('nothing to rewind');

    await chat.send('say Dogwood', 'wait');
    await until(() => chat.story.includes('reply: Dogwood'));
    await expect(rewind(chat, { before: ash })).rejects.toThrow('Stop it first');
    expect(liveReplies(chat)).toEqual(['Ash', 'Birch', 'Dogwood']);
  });
});

describe('running a turn again', () => {
  test('takes the chosen turn, and not the last', async () => {
    const { site, chat, birch } = await threeTurns();

    await resend(chat, birch);

    const [typed, ...added] = site.prompts.at(-1).blocks;
    expect(typed).toBe('say Birch');
    expect(added.join()).toContain('Ash');
    expect(added.join()).not.toMatch(/Birch|Cedar/);
    expect(liveReplies(chat)).toEqual(['Ash', 'Birch']);
    expect(rewindsOf(chat)[0].text).toBe('Rewound the conversation to try the turn again.');
  });

  test('can change the words, and keeps the attachments', async () => {
    const site = new Site();
    const chat = await site.chat();
    const { room, scope } = chat;
    const attachments = [{ kind: 'text' as const, name: 'Paste', text: 'From the clipboard' }];
    const { turn } = await room.run({ type: 'send', scope, text: 'say Ash', attachments });
    await chat.ending(turn);

    await resend(chat, turn, 'say Birch');

    const sent = JSON.stringify(site.prompts.at(-1).blocks);
    expect(sent).toContain('From the clipboard');
    expect(sent).not.toContain('Ash');
    expect(liveReplies(chat)).toEqual(['Birch']);
  });

  test('sends the whole result of a command that went with it, once', async () => {
    const site = new Site();
    const chat = await site.chat();
    const command = `echo ${'x'.repeat(700)} Birch`;
    await chat.room.run({ type: 'runShell', scope: chat.scope, command });
    await until(() => chat.story.includes('shell: exited, pending'));
    const { turn } = await chat.ask('say Ash');
    const { blocks } = site.prompts.at(-1);

    await resend(chat, turn);

    expect(site.prompts.at(-1).blocks).toEqual(blocks);
    await chat.ask('say Cedar');
    expect(site.prompts.at(-1).blocks).toEqual(['say Cedar']);
  });

  test('rewinds nothing for an empty message', async () => {
    const { chat, birch } = await threeTurns();

    await expect(resend(chat, birch, ' ')).rejects.toThrow('The message is empty.');

    expect(await previewRewind(chat, { before: birch })).toMatchObject({ forgottenTurns: 2 });
  });

  test('works for a turn that another agent brought about, whose words are not ours', async () => {
    const site = new Site('--tools');
    const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
    const chat = await bo.start();
    await useTool(await ada.start(), 'send-message', { to: bo.id, content: 'say Ash' });
    const { turn } = await until(() => chat.endings[0]);

    await expect(resend(chat, turn, 'say Birch')).rejects.toThrow('Only a message of yours');
    const again = await resend(chat, turn);

    expect(again.attribution.author).toBe('Ada');
    expect(liveReplies(chat)).toEqual(['Ash']);
    await rewind(chat, { before: (await chat.ask('say Cedar')).turn });
    expect(await nextBriefing(site, chat)).toContain('{"from":"Ada","text":"say Ash"}');
  });
});

describe('a checkpoint', () => {
  const pin = ({ room, scope }: Chat, name: string, turn?: string) =>
    room.run({ type: 'checkpoint', scope, name, turn });
  const list = async ({ room, scope }: Chat) =>
    (await room.run({ type: 'listCheckpoints', scope })).checkpoints;

  test('is returned to, also from a part that has been rewound', async () => {
    const { chat, ash } = await threeTurns();
    await pin(chat, ' All  three ');
    await pin(chat, 'Early', ash);
    await until(() => chat.endings[0].checkpoints?.includes('Early'));

    const row = await rewind(chat, { checkpoint: 'Early' });

    expect(row.text).toBe('Rewound the conversation to the checkpoint "Early".');
    expect(liveReplies(chat)).toEqual(['Ash']);
    expect(await list(chat)).toMatchObject([
      { name: 'All three', isRewound: true },
      { name: 'Early', isRewound: false },
    ]);
    await chat.ask('say Dogwood');
    await rewind(chat, { checkpoint: 'All three' });
    expect(liveReplies(chat)).toEqual(['Ash', 'Birch', 'Cedar']);
  });

  test('has a name of its own, which is free again once it is removed', async () => {
    const { chat, ash } = await threeTurns();
    const { room, scope } = chat;
    await pin(chat, 'Good', ash);
    await expect(pin(chat, 'Good')).rejects.toThrow('already has a checkpoint "Good"');
    await expect(pin(chat, ' ')).rejects.toThrow('needs 1 to 80 characters');
    await expect(pin(await Chat.begin(room), 'Good')).rejects.toThrow('none has ended');

    await room.run({ type: 'removeCheckpoint', scope, name: 'Good' });

    await expect(rewind(chat, { checkpoint: 'Good' })).rejects.toThrow('has no checkpoint');
    await pin(chat, 'Good', ash);
    expect(await list(chat)).toMatchObject([{ name: 'Good', turn: ash }]);
  });
});
