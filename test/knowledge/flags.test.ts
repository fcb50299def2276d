import { expect, test } from 'vitest';
import { Shell } from '../cli/shell';
import {
  agentNotes,
  answerOf,
  flagged,
  invalidate,
  notingTeam,
  ownerNotes,
  rewindBefore,
} from '../support/knowledge';
import { Chat, Site } from '../support/room';

test('replies are flagged from when the agent got a note until it is told, and no longer', async () => {
  const { room, ada, bob } = await notingTeam();
  await Promise.all([ada.ask('say Before.'), bob.ask('say Never told.')]);
  const id = await ownerNotes(room, 'The limit is 8.');
  await ada.ask('say It is 8.');
  await ada.ask('say Still 8.');
  expect(flagged(ada)).toEqual([false, false, false]);

  await invalidate(room, id);

  await expect.poll(() => flagged(ada)).toEqual([false, true, true]);
  expect((await ada.ask('say I was wrong.')).staleFlags).toEqual([
    {
      source: id,
      excerpt: 'The limit is 8.',
      by: { name: 'owner', role: 'owner' },
      time: expect.closeTo(Date.now(), -6),
      reason: 'It was made up.',
      through: [id],
    },
  ]);
  await Promise.all([ada.ask('say Moving on.'), bob.ask('say Me too.')]);
  expect(flagged(ada)).toEqual([false, true, true, true, false]);
  expect(flagged(bob)).toEqual([false, false]);
});

test('the next reply of an agent that built on the owner’s note is flagged, also after a restart', async () => {
  const site = new Site('--tools');
  const before = await site.chat();
  const source = await ownerNotes(before.room, 'The limit is 8.');
  const derived = await agentNotes(before, 'Nest 8 deep.', { derivedFrom: [source] });
  await invalidate(before.room, source);
  await before.room.close();

  const { staleFlags } = await (await site.chat()).ask('say Nest 8 deep.');

  expect(staleFlags).toMatchObject([{ source, by: { role: 'owner' }, through: [source, derived] }]);
});

test('a flag names the ancestor and the agent that invalidated it, also in an export', async () => {
  const { room, ada, bob } = await notingTeam();
  const source = await agentNotes(bob, 'The <b>limit</b> is 8.');
  const derived = await agentNotes(ada, 'Nest 8 deep.', { derivedFrom: [source] });

  await answerOf(bob, 'invalidate-note', { id: source, reason: 'It is 4.' });

  await expect
    .poll(() => ada.endings[0].staleFlags)
    .toMatchObject([{ source, by: { name: 'Bob' }, through: [source, derived] }]);
  const { markdown } = await room.run({ type: 'exportMarkdown', scope: ada.scope });
  expect(markdown).toContain(
    `> ⚠️ This reply rests on ${source} (“The \\<b>limit\\</b> is 8.”), which Bob`,
  );
  expect(markdown).toMatch(/invalidated at \d{4}-.*Z: It is 4\./);
});

test('a turn that cites a stale note, or derives from one, is flagged by itself', async () => {
  const { room, ada } = await notingTeam();
  const id = await ownerNotes(room, 'The limit is 8.');
  await invalidate(room, id);

  await ada.ask(`say As ${id.slice(0, 8)}`, `say ${id.slice(8)} says.`);
  await ada.ask(`think Not ${id}.`, 'say Something else.');
  expect(
    await answerOf(ada, 'add-note', { body: 'Nest 8 deep.', derivedFrom: [id] }),
  ).toMatchObject({ standing: 'stale' });
  await answerOf(ada, 'list-notes');

  expect(flagged(ada)).toEqual([true, false, true, false]);
});

test('a reply that came after a note was replaced does not rest on it', async () => {
  const { room, ada } = await notingTeam();
  const old = await ownerNotes(room, 'The limit is 8.', { key: 'limit' });
  await ada.ask('say It is 8.');
  await ownerNotes(room, 'The limit is 4.', { key: 'limit' });
  await ada.ask('say It is 4.');

  await invalidate(room, old);

  await ada.ask('say Still 4.');
  await expect.poll(() => flagged(ada)).toEqual([true, false, false]);
});

test('flags go when the invalidation is rewound', async () => {
  const { ada, bob } = await notingTeam();
  const id = await agentNotes(ada, 'The limit is 8.');
  await answerOf(bob, 'invalidate-note', { id, reason: 'It is 4.' });
  await expect.poll(() => flagged(ada)).toEqual([true]);

  await rewindBefore(bob, bob.endings[0].turn);

  await expect.poll(() => flagged(ada)).toEqual([false]);
});

test('an agent that is made to forget the news is told again, and its reply flagged', async () => {
  const { room, ada } = await notingTeam();
  await invalidate(room, await agentNotes(ada, 'The limit is 8.'));
  const { turn } = await ada.ask('say I was wrong.');

  await rewindBefore(ada, turn);
  await ada.ask('say Wrong indeed.');
  await ada.ask('say Moving on.');

  expect(flagged(ada)).toEqual([true, true, true, false]);
});

test('an earlier page has its flags', async () => {
  const { room, ada } = await notingTeam();
  await invalidate(room, await agentNotes(ada, 'The limit is 8.'));
  await ada.ask('many 200');
  const { scope, rows } = await Chat.watch(room, ada.scope);

  const backTo = { time: 0, hash: '' };
  const page = await room.run({ type: 'earlierRows', scope, before: rows[0].position, backTo });

  expect(page.rows.filter(({ kind }) => kind === 'ending')).toMatchObject([{ staleFlags: [{}] }]);
});

test('the command line prints the flag on stderr, and tells the story of the note', async () => {
  const shell = new Shell('--tools');
  const { stdout: answer } = await shell.quipu(
    'ask',
    'unasked add-note {"body":"The limit is 8."}',
  );
  const { id } = JSON.parse(answer);
  await shell.quipu('ask', `tool invalidate-note {"id":"${id}","reason":"It is 4."}`);

  const { stdout, stderr } = await shell.quipu('ask', `say See ${id}.`);

  expect(stdout).toBe(`See ${id}.\n`);
  expect(stderr).toContain(
    `⚠️ This reply rests on ${id} (“The limit is 8.”), which scripted invalidated at`,
  );
  const story = (await shell.quipu('timeline')).stdout;
  expect(story).toMatch(new RegExp(`adds ${id}\\s+> The limit is 8\\..*invalidates ${id}`, 's'));
});
