import { existsSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Chat, Site } from '../support/room';

const PERMISSIONS = 'quipu.permissions';

function alwaysAllow(
  chat: Chat,
  approval: string,
  rules: string[],
  scope: 'conversation' | 'room',
) {
  const remember = { rules, for: scope };
  return chat.room.run({ type: 'settle', approval, decision: 'allow', place: 'panel', remember });
}

async function otherChat({ room }: Chat) {
  return Chat.watch(room, (await room.run({ type: 'newConversation' })).scope);
}

describe('a rule', () => {
  it('denies a call without asking, in a record that names it', async () => {
    const site = new Site();
    writeFileSync(site.file('.env'), 'TOKEN=made-up');
    const chat = await site.chat();

    await chat.ask('run cat .env', 'say done');

    const decision = { subject: 'Read(.env)', rule: 'Read(**/.env), default "env-files"' };
    expect(chat.tools).toMatchObject([{ status: 'denied', approval: undefined, ...decision }]);
    const records = await site.records();
    expect(records.find(({ verb }) => verb === 'tool.classified').patch).toEqual({
      verdict: 'deny',
      ...decision,
    });
    expect(JSON.stringify(records)).not.toContain('made-up');
  });

  it('that is changed applies to the next call of the same turn', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send(
      'write a.txt one',
      'write b.txt two',
      'write c.txt three',
      'say ok',
    );
    const request = await chat.request();

    site.settings[PERMISSIONS] = { allow: ['Edit(b.txt)'], deny: ['Edit(c.txt)'] };
    await chat.settle(request, 'allow');
    await chat.ending(turn);

    expect(chat.tools.map(({ status }) => status)).toEqual(['completed', 'completed', 'denied']);
  });

  it('that comes while a request is open beats the click', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('write a.txt one', 'say ok');
    const request = await chat.request();

    site.repositorySettings[PERMISSIONS] = { deny: ['Edit'] };
    await chat.settle(request, 'allow');
    await chat.ending(turn);

    expect(existsSync(site.file('a.txt'))).toBe(false);
    expect(chat.tools).toMatchObject([
      { status: 'denied', rule: 'Edit in the repository’s settings' },
    ]);
  });

  it('beats an Allow that comes after a restart', async () => {
    const site = new Site();
    const before = await site.chat();
    await before.send('write a.txt one', 'say ok');
    const request = await before.request();
    await before.room.close();

    site.settings[PERMISSIONS] = { deny: ['Edit'] };
    const chat = await site.chat();
    await chat.settle(request, 'allow');

    await expect.poll(() => chat.endings.at(-1).outcome).toBe('replied');
    expect(chat.tools.at(-1).status).toBe('denied');
    expect(existsSync(site.file('a.txt'))).toBe(false);
  });

  it('that is malformed shows in the room’s view until it is mended', async () => {
    const site = new Site();
    site.settings[PERMISSIONS] = { deny: ['Edit(a.txt'] };
    const chat = await site.chat();
    expect(chat.view.ruleProblems).toEqual([expect.stringContaining('"Edit(a.txt"')]);

    site.settings[PERMISSIONS] = { deny: ['Edit(a.txt)'] };
    await chat.room.run({ type: 'checkSettings' });

    expect(chat.view.ruleProblems).toEqual([]);
  });
});

describe('Always allow', () => {
  it('for a conversation stops the asking there and nowhere else', async () => {
    const chat = await new Site().chat();
    const turn = await chat.send('write a.txt one', 'write a.txt two');
    const request = await chat.request();
    const { proposals } = chat.tools[0].approval;
    expect(proposals).toEqual(['Edit(./a.txt)']);

    await alwaysAllow(chat, request, proposals, 'conversation');
    await chat.ending(turn);

    expect(chat.tools[1]).toMatchObject({
      status: 'completed',
      rule: 'Edit(./a.txt) remembered for this conversation',
    });
    const other = await otherChat(chat);
    await other.send('write a.txt three');
    await other.request();
  });

  it('for the room holds after a restart, as edited, until it is revoked', async () => {
    const site = new Site();
    const first = await site.chat();
    const turn = await first.send('write a.txt one');
    await alwaysAllow(first, await first.request(), ['Edit(*.txt)'], 'room');
    await first.ending(turn);
    await first.room.close();

    const chat = await otherChat(await site.chat());
    await chat.ask('write b.txt two');
    expect(chat.tools[0].rule).toBe('Edit(*.txt) remembered for this room');

    await chat.room.run({ type: 'revokeRule', id: chat.view.remembered[0].id });
    expect(chat.view.remembered).toEqual([]);
    await chat.send('write b.txt three');
    await chat.request();
  });

  it('refuses a malformed rule, and leaves the request open', async () => {
    const chat = await new Site().chat();
    await chat.send('write a.txt one');
    const request = await chat.request();

    await expect(alwaysAllow(chat, request, ['Edit(a.txt)', 'Edit(b'], 'room')).rejects.toThrow(
      'The rule Edit(b is malformed: it does not end with a closing parenthesis.',
    );

    expect(chat.view).toMatchObject({ remembered: [], approvals: [{ id: request }] });
  });

  it('does not lift a default', async () => {
    const site = new Site();
    const chat = await site.chat();
    const turn = await chat.send('write a.txt one', 'write .env two', 'say ok');

    await alwaysAllow(chat, await chat.request(), ['Edit'], 'room');
    await chat.ending(turn);

    expect(existsSync(site.file('.env'))).toBe(false);
  });
});

it('cannot revoke a rule that was never remembered', async () => {
  const { room } = await new Site().chat();

  await expect(room.run({ type: 'revokeRule', id: 'rule:nope' })).rejects.toThrow('no rule');
});
