import { ButtonStyle, ComponentType, MessageFlags } from 'discord-api-types/v10';
import { describe, expect, it } from 'vitest';
import type { Body } from '../../../src/discord/delivery/contract';
import { SECRETS } from '../text/samples';
import { addressOf, Desk, EDIT } from './desk';

const OPEN = { isOpen: true, subject: { kind: 'workbench' } } as const;

describe('a post that changes', () => {
  it('skips the bodies that a newer one replaced, and gets no record for an edit', async () => {
    const desk = await Desk.start();
    const { discord, thread, ledger } = desk;
    await desk.show('bench', 'Step 0', OPEN);
    const slow = discord.hold(EDIT);
    const shows = [desk.show('bench', 'Step 1', OPEN)];
    await slow.reached();
    const records = await ledger.store.count();
    for (let step = 2; step <= 50; step++) {
      shows.push(desk.show('bench', `Step ${step}`, OPEN));
    }
    const lifted = performance.now();
    slow.lift();
    await Promise.all(shows);
    // A slow machine only makes the rest between the two edits longer.
    expect(performance.now() - lifted).toBeGreaterThanOrEqual(1000);
    expect(await ledger.store.count()).toBe(records);

    // This one has to rest first, and the last overtakes it.
    await Promise.all([desk.show('bench', 'Step 51', OPEN), desk.show('bench', 'Done')]);
    expect(thread.posts[0].versions).toEqual(['Step 0', 'Step 1', 'Step 50', 'Done']);
  });

  it('costs no request while it is unchanged, also after a restart or a crash', async () => {
    const desk = await Desk.start();
    const showAll = async () => {
      await desk.show('reply', 'Final');
      await desk.show('card', 'Waiting', { ...OPEN, isPinned: true });
    };
    await desk.show('reply', 'Draft');
    await showAll();
    expect(await desk.cost(showAll)).toEqual([]);
    desk.crash();
    expect(await desk.cost(showAll)).toEqual([]);

    await desk.show('bench', 'One', OPEN);
    await desk.show('bench', 'Two', OPEN);
    await desk.restart();
    expect(await desk.cost(() => desk.show('bench', 'Two', OPEN))).toEqual([]);

    await desk.show('bench', 'Three', OPEN);
    desk.crash();
    await desk.show('bench', 'Two', OPEN);
    expect(desk.thread.texts).toEqual(['Final', 'Waiting', 'Two']);
  });

  it('goes back to an earlier body after an edit whose answer was lost', async () => {
    const desk = await Desk.start();
    await desk.show('post', 'One');
    const lost = desk.discord.fail(EDIT, { with: 'close', after: true, times: Infinity });
    const two = desk.show('post', 'Two');
    await lost.reached();
    const one = desk.show('post', 'One');
    lost.lift();
    await Promise.all([two, one]);
    expect(desk.thread.texts).toEqual(['One']);
  });

  it('is listed while it is open, across restarts and when it opens again', async () => {
    const desk = await Desk.start();
    const openKeys = async () => {
      await desk.restart();
      return (await desk.outbox.openPosts('workbench')).map(({ key }) => key);
    };
    await desk.show('bench', 'Idle', OPEN);
    await desk.show('card', 'May I?', { isOpen: true, subject: { kind: 'approval' } });
    expect(await openKeys()).toEqual(['bench']);
    await desk.show('bench', 'Idle');
    expect(await openKeys()).toEqual([]);
    await desk.show('bench', 'Busy', OPEN);
    expect(await openKeys()).toEqual(['bench']);
  });

  it('loses what its new body lacks', async () => {
    const desk = await Desk.start();
    const button = {
      type: ComponentType.Button,
      style: ButtonStyle.Success,
      label: 'Allow',
      custom_id: 'a',
    } as const;
    const full: Body = {
      content: 'Full',
      embeds: [{ description: 'More' }],
      components: [{ type: ComponentType.ActionRow, components: [button] }],
      files: [{ name: 'call.txt', text: 'npm test' }],
    };
    await desk.show('card', full);
    const [card] = desk.thread.posts;
    await desk.show('card', { ...full, content: 'Still full' });
    expect(card).toMatchObject({ buttons: ['Allow'], files: [{ text: 'npm test' }] });
    expect(card.text).toBe('Still full\nMore');
    await desk.show('card', 'Bare');
    expect(card).toMatchObject({ text: 'Bare', buttons: [], files: [] });
  });

  it('pings only the owner, and only when it should, and shows no secret', async () => {
    const desk = await Desk.start();
    const { discord, thread } = desk;
    const { owner, human } = discord;
    const everybody = `@everyone ${owner.mention} ${human.mention} ${desk.accounts[0].roleMention}`;
    const replyTo = owner.say(thread, 'Go').id;
    await desk.show('reply', everybody, { replyTo });
    await desk.show('reply', `${everybody} again`, { replyTo });
    await desk.show('card', { content: everybody, pingsOwner: true });
    await desk.show('card', {
      content: `${everybody} ${SECRETS.aws}`,
      embeds: [{ fields: [{ name: 'Key', value: SECRETS.aws }] }],
      files: [{ name: 'call.txt', text: SECRETS.aws }],
      pingsOwner: true,
    });

    const [, reply, card] = thread.posts;
    expect(reply).toMatchObject({ replyTo, pinged: [], flags: MessageFlags.SuppressEmbeds });
    expect(card).toMatchObject({ pinged: [owner.id], files: [{ text: '‹masked›' }] });
    expect(card.text).toBe(`${everybody} ‹masked›\nKey\n‹masked›`);
  });

  it('is not posted again once it is deleted, and keeps its record', async () => {
    const desk = await Desk.start();
    await desk.show('bench', 'One', OPEN);
    const [message] = desk.thread.posts;
    desk.discord.owner.delete(message);
    expect(await desk.show('bench', 'Two', OPEN)).toBeUndefined();

    await desk.restart();
    expect(await desk.cost(() => desk.show('bench', 'Three', OPEN))).toEqual([]);
    expect(await desk.outbox.find('bench')).toMatchObject(addressOf(message));
    expect([await desk.outbox.openPosts('workbench'), desk.losses]).toEqual([[], []]);
  });

  it('stays open when its last edit is capped, and holds nothing up', async () => {
    const desk = await Desk.start();
    await desk.show('bench', 'Busy', OPEN);
    desk.discord.fail(EDIT, { with: { status: 400, code: 30046 } });
    await desk.show('bench', 'Done');
    await desk.show('next', 'Next');
    expect(desk.thread.texts).toEqual(['Busy', 'Next']);
    expect(desk.warnings).toEqual([expect.stringContaining('older than an hour')]);

    await desk.restart();
    expect(await desk.outbox.openPosts('workbench')).toHaveLength(1);
    await desk.show('bench', 'Done');
    expect(desk.thread.texts).toEqual(['Done', 'Next']);
  });
});
