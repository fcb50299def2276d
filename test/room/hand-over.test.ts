import { expect, test } from 'vitest';
import { nextBriefing, resend, rewind } from '../support/rewind';
import { Chat, Site, until } from '../support/room';
import { Member, teamOf } from '../support/team';

async function handOver({ room, scope }: Chat, { id: agent }: Member) {
  return Chat.watch(room, (await room.run({ type: 'handOver', scope, agent })).scope);
}

function preview({ room, scope }: Chat) {
  return room.run({ type: 'previewHandOver', scope });
}

test('the next agent is told the live conversation, with its plan and commands', async () => {
  const site = new Site('--forks');
  const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  await chat.room.run({ type: 'runShell', scope: chat.scope, command: 'echo forty-two' });
  await until(() => chat.story.includes('shell: exited, pending'));
  await chat.ask('plan Dig,Plant', 'say Ash');
  await rewind(chat, { before: (await chat.ask('say Birch')).turn });
  const { size } = await preview(chat);

  const next = await handOver(chat, bo);

  expect(bo.view.current).toBe(next.scope);
  expect(next.story.at(-1)).toBe('notice: Handed over from Ada to Bo.');
  const briefing = await nextBriefing(site, next);
  expect(briefing).toContain('Another agent had it until now');
  expect(briefing).toContain('{"you":"Ash"}');
  expect(briefing).toContain('in_progress: Dig');
  expect(briefing).toContain('"userRan":"echo forty-two"');
  expect(briefing).not.toContain('Birch');
  expect(site.prompts.at(-1).blocks.at(-1)).toHaveLength(size);
});

test('a long one keeps its first message and its end, and says what is missing', async () => {
  const site = new Site();
  site.settings['quipu.primerCharacters'] = 2000;
  const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  await chat.ask('The task is to plant a wood.');
  for (let tree = 1; tree <= 6; tree++) {
    await chat.ask(`say tree${tree} ${'x'.repeat(400)}`);
  }
  const { leftOut, size, budget } = await preview(chat);

  const next = await handOver(chat, bo);
  const briefing = await nextBriefing(site, next);

  expect(size).toBeLessThanOrEqual(budget);
  expect(briefing).toContain('The task is to plant a wood.');
  expect(briefing).toContain('tree6');
  expect(briefing).not.toContain('tree4');
  expect(leftOut).toBe(
    'Left out: 9 earlier messages, the end of 4 long texts, thoughts and the text of edits.',
  );
  expect(next.story).toContain(`notice: The agent is primed from the ledger. ${leftOut}`);
});

test('the result of a command that was waiting for the next message goes along', async () => {
  const site = new Site();
  const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  await chat.ask('say Ash');
  await chat.room.run({ type: 'runShell', scope: chat.scope, command: 'echo forty-two' });
  await until(() => chat.story.includes('shell: exited, pending'));

  const briefing = await nextBriefing(site, await handOver(chat, bo));

  expect(briefing).toContain('"userRan":"echo forty-two"');
});

test('a message that the first agent failed on goes along', async () => {
  const site = new Site();
  const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  await chat.ask('fail Out of credit');

  const briefing = await nextBriefing(site, await handOver(chat, bo));

  expect(briefing).toContain('{"user":"fail Out of credit"}\n{"turn":"failed"}');
});

test('the text of an attachment goes along, and a long one is said to be cut', async () => {
  const site = new Site();
  const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  const { room, scope } = chat;
  const text = `Plant in rows. ${'x'.repeat(3000)}`;
  const attachments = [{ kind: 'text' as const, name: 'Paste', text }];
  await chat.ending((await room.run({ type: 'send', scope, text: 'Read it', attachments })).turn);

  const briefing = await nextBriefing(site, await handOver(chat, bo));

  expect(briefing).toMatch(/"attached":"Paste:\\nPlant in rows\. x+… \(cut\)"/);
  expect((await preview(chat)).leftOut).toContain('the end of 1 long text');
});

test('it is refused with nothing to tell, to a shell, and during a turn', async () => {
  const [ada, bo] = await teamOf(new Site(), 'Ada', 'Bo');
  const shell = await Member.add(ada.room, 'Terminal', { type: 'shell' });
  const chat = await ada.start();
  await expect(preview(chat)).rejects.toThrow('nothing has been said');
  await expect(handOver(chat, bo)).rejects.toThrow('nothing has been said');

  await chat.ask('say Ash');
  await expect(handOver(chat, shell)).rejects.toThrow('Terminal cannot take up a conversation.');

  await chat.send('wait');
  await expect(handOver(chat, bo)).rejects.toThrow('Stop it first');
  expect(bo.view.conversations).toEqual([]);
});

test('of a very long one, what is missing is counted only so far', async () => {
  const site = new Site();
  site.settings['quipu.primerCharacters'] = 2000;
  const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  await rewind(chat, { before: (await chat.ask('The task is to fell a wood.')).turn });
  await chat.ask('The task is to plant a wood.');
  await chat.ask('many 700');
  const { leftOut, size, budget } = await preview(chat);

  const briefing = await nextBriefing(site, await handOver(chat, bo));

  expect(leftOut).toMatch(/^Left out: over 200 earlier messages and calls, thoughts/);
  expect(size).toBeLessThanOrEqual(budget);
  expect(briefing).toContain('The task is to plant a wood.');
  expect(briefing).toContain('Answer 350');
});

test('what is said to be missing is missing, and is called what it is', async () => {
  const site = new Site();
  site.settings['quipu.primerCharacters'] = 2000;
  const [ada, bo] = await teamOf(site, 'Ada', 'Bo');
  const chat = await ada.start();
  const { room, scope } = chat;
  const attachments = [{ kind: 'folder' as const, path: site.folder }];
  await room.run({ type: 'runShell', scope, command: 'echo forty-two' });
  await until(() => chat.story.includes('shell: exited, pending'));
  await chat.ending((await room.run({ type: 'send', scope, text: 'fail No', attachments })).turn);
  for (let tree = 1; tree <= 3; tree++) {
    await chat.ask(`say tree${tree} ${'x'.repeat(400)}`);
  }
  const { leftOut } = await preview(chat);

  const briefing = await nextBriefing(site, await handOver(chat, bo));

  expect(briefing).toContain('"attached":"./"');
  expect(briefing).not.toMatch(/forty-two|tree1/);
  expect(leftOut).toBe(
    'Left out: 2 earlier messages, 1 earlier call, the end of 4 long texts, ' +
      'the content of 1 attachment, thoughts and the text of edits.',
  );
});

test('the title goes along, unless it was made of a message that is rewound', async () => {
  const [ada, bo] = await teamOf(new Site(), 'Ada', 'Bo');
  const chat = await ada.start();
  const { turn } = await chat.ask('say Ash');
  await until(() => chat.status.title);
  expect((await handOver(chat, bo)).status.title).toBe('say Ash');

  await resend(chat, turn, 'say Birch');
  expect((await handOver(chat, bo)).status.title).toBe('say Birch');

  await chat.room.run({ type: 'rename', scope: chat.scope, title: 'Trees' });
  expect((await handOver(chat, bo)).status.title).toBe('Trees');
});
