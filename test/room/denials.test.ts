import { existsSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Denials } from '../../src/room/turn/denials';
import { Site, type Chat } from '../support/room';

function denyBecause(chat: Chat, approval: string, reason: string) {
  return chat.room.run({ type: 'settle', approval, decision: 'deny', place: 'panel', reason });
}

describe('a denial by a rule', () => {
  it('that ends the turn is followed by one with the reason', async () => {
    const site = new Site();
    const chat = await site.chat();

    const { next } = await chat.ask('write .env A=1');
    await chat.ending(next);

    expect(site.prompts[1].blocks[0]).toContain(
      'Quipu denied Edit(.env). Edit(.env) is forbidden by Edit(**/.env), default "env-files".',
    );
    expect(chat.story).toContain('notice: Telling the agent why the call was denied.');
  });

  it('is not followed up if the agent went on by itself', async () => {
    const chat = await new Site().chat();

    expect((await chat.ask('write .env A=1', 'say I will not, then.')).next).toBeUndefined();
  });

  it('is followed up only once, so that an agent cannot loop on it', () => {
    const denials = new Denials();
    denials.add({ name: 'Read(.env)', reason: 'No.', source: 'advice' });

    expect(denials.followUp({ hearsReasons: false, isFollowUp: false })).toContain('Read(.env)');
    expect(denials.followUp({ hearsReasons: false, isFollowUp: true })).toBeUndefined();
  });
});

describe('a denial by the owner', () => {
  it('passes the reason on before the agent does anything else', async () => {
    const site = new Site();
    site.settings['quipu.permissions'] = { allow: ['Edit(b.txt)'] };
    const chat = await site.chat();
    const turn = await chat.send('write a.txt one', 'write b.txt two');

    await denyBecause(chat, await chat.request(), 'Put it in docs/ instead.');
    await chat.ending((await chat.ending(turn)).next);

    expect(site.prompts[1].blocks[0]).toContain('The owner says: Put it in docs/ instead.');
    expect(existsSync(site.file('b.txt'))).toBe(false);
  });

  it('passes the reason on after a restart too', async () => {
    const site = new Site();
    const before = await site.chat();
    await before.send('write a.txt one');
    const request = await before.request();
    await before.room.close();
    const chat = await site.chat();

    await denyBecause(chat, request, 'Not that file.');

    await expect.poll(() => site.prompts[1]?.blocks[0]).toContain('The owner says: Not that file.');
  });

  it('without a reason starts no other turn', async () => {
    const chat = await new Site().chat();
    const turn = await chat.send('write a.txt one');

    await denyBecause(chat, await chat.request(), '  ');

    expect((await chat.ending(turn)).next).toBeUndefined();
  });
});

describe('a call that never passed the gate', () => {
  it('is recorded with what the rules would have said, and the turn goes on', async () => {
    const chat = await new Site().chat();

    const ending = await chat.ask('sneak node --eval 1', 'say done');

    expect(ending.outcome).toBe('replied');
    expect(chat.tools).toMatchObject([{ status: 'completed', bypassed: 'ask' }]);
  });

  it('stops the turn if the rules deny it, and its output is not kept', async () => {
    const site = new Site();
    writeFileSync(site.file('.env'), 'TOKEN=made-up');
    const chat = await site.chat();

    const ending = await chat.ask('sneak cat .env', 'wait');

    expect(ending).toMatchObject({
      outcome: 'failed',
      detail: expect.stringContaining('ran Bash(cat .env) without passing the gate'),
    });
    expect(chat.tools).toMatchObject([{ bypassed: 'deny', subject: 'Read(.env)' }]);
    expect(JSON.stringify(await site.records())).not.toContain('made-up');
  });
});
