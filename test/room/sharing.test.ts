import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { RoomClient } from '../../src/room/client';
import { Shell } from '../cli/shell';
import { isAlive } from '../support/alive';
import { Chat, Site, until, viewOf } from '../support/room';
import { Member } from '../support/team';

async function verdictOf(room: RoomClient, call: string): Promise<string> {
  return (await room.run({ type: 'explain', call })).verdict;
}

/** A holder in a process of its own, which the test can kill. */
async function serve(shell: Shell) {
  const run = shell.start('serve');
  await run.shows('Serving');
  onTestFinished(() => void run.child.kill('SIGKILL'));
  return run.child;
}

describe('a client', () => {
  test('sends, approves and sees what the holder sees', async () => {
    const site = new Site();
    const holder = await site.join();
    const client = await site.join();
    const news = [];
    client.watchNews((each) => news.push(each));
    const there = await Chat.begin(client);
    expect(there.status).toBeDefined();
    const here = await Chat.watch(holder, there.scope);

    const turn = await there.send('stream 5', 'write a.txt é\u{1f9f6}', 'say Done.');
    const request = await there.request();
    expect(await there.settle(request, 'allow')).toMatchObject({ isStale: false });
    expect(await here.settle(request, 'deny', 'notification')).toMatchObject({ isStale: true });
    await Promise.all([there.ending(turn), here.ending(turn)]);
    expect(there.story).toContain('tool: edit completed');
    expect(there.rows).toEqual(here.rows);
    await expect.poll(() => there.view).toEqual(here.view);
    await expect
      .poll(() => news)
      .toEqual([
        { type: 'fileChanged', file: site.file('a.txt') },
        { type: 'finished', scope: there.scope },
      ]);
  });

  test('gets errors in the room’s own words, and leaves the room open when it closes', async () => {
    const site = new Site();
    const here = await Chat.begin(await site.join());
    const there = await Chat.watch(await site.join(), here.scope);
    await expect(there.send(' ')).rejects.toThrow(/^The message is empty\.$/);
    const turn = await there.send(`until ${site.file('go')}`);
    await there.room.close();
    await expect(there.send('late')).rejects.toThrow('is closed');
    writeFileSync(site.file('go'), '');
    expect((await here.ending(turn)).outcome).toBe('replied');
  });

  test('has the holder check its settings', async () => {
    const site = new Site();
    await site.join();
    const client = await site.join('window', { 'quipu.permissions': {} });
    site.settings['quipu.permissions'] = { preset: 'lax' };
    await client.run({ type: 'checkSettings' });
    expect(viewOf(client).ruleProblems).toEqual([expect.stringContaining('"lax"')]);
  });

  test('adds its denials to the holder’s rules while it stays, and loosens nothing', async () => {
    const site = new Site();
    const holder = await site.join();
    const permissions = { allow: ['Bash(make)'], deny: ['Bash(ls)'] };
    const client = await site.join('command', { 'quipu.permissions': permissions });
    expect(await verdictOf(client, 'Bash(ls)')).toBe('deny');
    expect(await verdictOf(client, 'Bash(make)')).toBe('ask');
    permissions.deny.push('Bash(make)');
    await client.run({ type: 'checkSettings' });
    expect(await verdictOf(holder, 'Bash(make)')).toBe('deny');
    await client.close();
    await expect.poll(() => verdictOf(holder, 'Bash(ls)')).toBe('allow');
  });

  test('whose deny list cannot be read has every call denied, and is told', async () => {
    const site = new Site();
    await site.join('server');
    const client = await site.join('window', { 'quipu.permissions': { deny: 'Edit(a.txt)' } });
    expect(await verdictOf(client, 'Bash(ls)')).toBe('deny');
    await expect.poll(() => viewOf(client).ruleProblems.join()).toContain('not a list of rules');
  });

  test('that is a window keeps its denials in force through a reload', async () => {
    const site = new Site();
    const holder = await site.join('server');
    const window = await site.join('window', { 'quipu.permissions': { deny: ['Bash(ls)'] } });
    expect(await verdictOf(window, 'Bash(ls)')).toBe('deny');
    await window.close();
    await expect.poll(() => holder.clients).toEqual([]);
    expect(await verdictOf(holder, 'Bash(ls)')).toBe('deny');
    expect(await verdictOf(await site.join(), 'Bash(ls)')).toBe('allow');
  });
});

describe('the room changes hands', () => {
  test('to exactly one of several that open it at once', async () => {
    const site = new Site();
    const rooms = await Promise.all([site.join(), site.join(), site.join()]);
    expect(rooms.filter(({ isHolder }) => isHolder)).toHaveLength(1);
  });

  test('to exactly one client when the holder is killed, and every watcher carries on', async () => {
    const shell = new Shell();
    const holder = await serve(shell);
    const rooms = [await shell.join(), await shell.join(), await shell.join()];
    const { scope } = await rooms[0].run({ type: 'newConversation' });
    const chats = await Promise.all(rooms.map((room) => Chat.watch(room, scope)));
    const turn = await chats[0].send('child', 'wait');
    await until(() => chats[0].story.some((line) => line.startsWith('reply: child')));

    holder.kill('SIGKILL');
    for (const chat of chats) {
      expect((await chat.ending(turn)).outcome).toBe('interrupted');
    }
    expect(rooms.filter(({ isHolder }) => isHolder)).toHaveLength(1);
    expect(shell.pids.filter(isAlive)).toEqual([]);
    for (const sender of chats) {
      const next = await sender.send('say Again.');
      await Promise.all(chats.map((chat) => chat.ending(next)));
    }
    expect(chats[1].story).toEqual(chats[0].story);
    expect(chats[2].story).toEqual(chats[0].story);
  });

  // Windows cannot suspend a process by a signal.
  test.runIf(process.platform !== 'win32')(
    'and a command in flight is rejected and not repeated, while a watch goes through',
    async () => {
      const shell = new Shell();
      const holder = await serve(shell);
      const chat = await Chat.begin(await shell.join());
      holder.kill('SIGSTOP');
      const sending = chat.send('say Once.');
      const watching = Chat.watch(chat.room, chat.scope);
      holder.kill('SIGKILL');
      await expect(sending).rejects.toThrow(/"quipu serve".*went away.*Check whether/);

      const turn = await chat.send('say After.');
      await (await watching).ending(turn);
      expect(shell.prompts.map(({ blocks }) => blocks[0])).toEqual(['say After.']);
    },
  );

  test('and a request that was open can still be allowed', async () => {
    const site = new Site();
    const holder = await site.join();
    const chat = await Chat.begin(await site.join());
    const turn = await chat.send('write a.txt x', 'say Written.');
    const request = await chat.request();
    await holder.close();
    await chat.ending(turn);
    await chat.settle(request, 'allow');
    await expect.poll(() => chat.story).toContain('reply: Written.');
  });

  test('and a failure to take over shows as trouble until it passes', async () => {
    const site = new Site();
    const holder = await site.join();
    const client = await site.join();
    const key = path.join(site.home, 'key.pem');
    const pem = readFileSync(key);
    writeFileSync(key, 'damaged');
    await holder.close();
    await expect.poll(() => viewOf(client).trouble).toContain('key.pem');
    await expect(client.run({ type: 'checkSettings' })).rejects.toThrow('key.pem');
    writeFileSync(key, pem);
    await expect.poll(() => viewOf(client).trouble).toBeUndefined();
    expect(client.isHolder).toBe(true);
  });

  test('and active agents start with a window that takes over from a command', async () => {
    const site = new Site();
    const first = await site.open();
    const { id } = await Member.add(first, 'Ada', { activation: 'active', folder: site.root });
    await until(() => viewOf(first).agents[0].presence === 'idle');
    await first.close();

    const command = await site.join('command');
    const window = await site.join('window');
    const ada = new Member(window, id);
    await (await Chat.begin(command)).ask('say Meanwhile.');
    expect(ada.view.presence).toBe('stopped');
    await command.close();
    await expect.poll(() => ada.view.presence).toBe('idle');
    expect(window.isHolder).toBe(true);
  });
});
