import { describe, expect, it } from 'vitest';
import { Chat, Site } from '../support/room';

describe('a conversation', () => {
  it('keeps the owner’s title, also one given before the first message', async () => {
    const chat = await new Site().chat();
    const { room, scope } = chat;

    for (const title of ['First', 'Second', ' First\n']) {
      await room.run({ type: 'rename', scope, title });
    }
    await chat.ask('say hi');

    expect(chat.status.title).toBe('First');
    await expect(room.run({ type: 'rename', scope, title: ' ' })).rejects.toThrow('A title needs');
  });

  it('gives up its process when archived, and comes back with a message', async () => {
    const chat = await new Site().chat();
    await chat.ask('say hi');

    await chat.room.run({ type: 'archive', scope: chat.scope, isArchived: true });
    expect(chat.status).toMatchObject({ isArchived: true, agent: { state: 'stopped' } });
    await chat.ask('say again');

    expect(chat.status.isArchived).toBe(false);
  });

  it('says under each turn whose it was, how many tools ran, and who answered', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('sneak echo hi', 'write a.txt one', 'say done');
    const call = await chat.request();
    await chat.settle(call, 'allow', 'notification');

    const { attribution } = await chat.ending(turn);

    expect(attribution).toMatchObject({
      opening: { id: turn },
      author: 'owner',
      toolCount: 2,
      answers: [{ call, outcome: 'allowed', author: 'owner', place: 'notification' }],
    });
    expect((await Chat.watch(chat.room, chat.scope)).endings[0].attribution).toEqual(attribution);
  });

  it('is exported as Markdown', async () => {
    const site = new Site();
    site.settings['quipu.permissions'] = { preset: 'edits' };
    const chat = await site.chat();
    await chat.room.run({ type: 'rename', scope: chat.scope, title: 'Notes' });
    await chat.ask('think Hm.', 'write a.txt ```', 'say **Done**');

    const { markdown } = await chat.room.run({ type: 'exportMarkdown', scope: chat.scope });

    expect(markdown).toMatch(/^# Notes\n\n## You, 20.*\n\nthink Hm\./);
    expect(markdown).toContain('> **Thought**\n> \n> Hm.');
    expect(markdown).toMatch(/````diff\n--- a\.txt[^]*\n\+```\n````\n\n[^]*\*\*Done\*\*\n$/);
    expect(markdown).toContain('**Changed files**\n\n```\ncreated a.txt\n```');
  });

  it('is exported with nothing that a preview would load', async () => {
    const chat = await new Site().chat();
    await chat.ask('say ![a](https://example.com/a) `vec![1](2)`\\n\\n<p>\\n<img src=b> ![c](c)');

    const { markdown } = await chat.room.run({ type: 'exportMarkdown', scope: chat.scope });

    expect(markdown).toContain(
      '\\![a](https://example.com/a) `vec![1](2)`\n\n\\<p>\n\\<img src=b> \\![c](c)',
    );
  });

  it('tells of a turn that finishes or fails, and not of one that was stopped', async () => {
    const chat = await new Site().chat();
    const news = [];
    chat.room.watchNews((each) => news.push(each));

    const stopped = await chat.send('say busy', 'wait');
    await expect.poll(() => chat.story).toContain('reply: busy');
    await chat.stop();
    await chat.ending(stopped);
    await chat.ask('say hi');
    await chat.ask('fail Overloaded');

    await expect.poll(() => news).toMatchObject([{ type: 'finished' }, { type: 'failed' }]);
  });
});

describe('search', () => {
  it('finds text in every kind of row and conversation, newest first', async () => {
    const first = await new Site().chat();
    const { room } = first;
    await first.ask('say Qui', 'say nce (a.b)', 'sneak printf %s%s QUI NCE');
    const second = await Chat.watch(room, (await room.run({ type: 'newConversation' })).scope);
    await second.ask('think qui', 'think nce jam');
    const find = (text: string, more = {}) => room.run({ type: 'search', text, limit: 9, ...more });

    expect((await find('quince')).hits).toMatchObject([
      { scope: second.scope, excerpt: 'quince jam' },
      { scope: first.scope, id: first.tools[0].id },
      { scope: first.scope, excerpt: 'Quince (a.b)' },
    ]);
    expect((await find('quince', { scope: second.scope })).hits).toHaveLength(1);
    expect(await find('quince', { limit: 2 })).toMatchObject({ hits: [{}, {}], hasMore: true });
    expect((await find('quince (a.')).hits).toHaveLength(1);
    expect((await find('q.ince')).hits).toEqual([]);
  });

  it('finds text in the part of a long output that its row leaves out', async () => {
    const chat = await new Site().chat();
    await chat.ask('sneak seq 100001 105000');
    const find = async (text: string) =>
      (await chat.room.run({ type: 'search', text, limit: 9 })).hits;
    const { id, output } = chat.tools[0];
    expect(output).toContain('15,000 characters are left out');

    expect(await find('102500')).toMatchObject([
      { id, count: 0, inWholeOutput: 0, excerpt: expect.stringContaining('102499 102500 102501') },
    ]);
    // 100777, 101777, 102777, 103777 and 104777, of which the second and third are left out.
    expect(await find('777\n')).toMatchObject([{ id, count: 3, inWholeOutput: 1 }]);
    expect(await find('104777')).toMatchObject([{ id, count: 1, inWholeOutput: undefined }]);
  });

  it('reaches rows on earlier pages, which can then be loaded', async () => {
    const chat = await new Site().chat();
    const { room, scope } = chat;
    const filler = Array.from({ length: 400 }, (_, index) => (index % 2 ? 'say a' : 'think b'));
    await chat.ask('say nee', 'say dle', ...filler);
    const latest = await Chat.watch(room, scope);

    const [hit] = (await room.run({ type: 'search', text: 'needle', scope, limit: 9 })).hits;
    const before = latest.rows[0].position;
    const page = await room.run({ type: 'earlierRows', scope, before, backTo: hit.position });

    expect(latest.rows.map(({ id }) => id)).not.toContain(hit.id);
    expect(page.rows.map(({ id }) => id)).toContain(hit.id);
  });
});
