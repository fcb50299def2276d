import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Run } from '../cli/shell';
import type { FaultPlan } from '../support/discord/faults';
import { marked, mirroredChat, spokenIn } from '../support/discord/mirrored';
import type { DiscordSite } from '../support/discord/site';
import { until } from '../support/room';
import { cardsIn, expectClosed, openCard } from './cards/support';
import { DiscordShell } from './serve-support';

const SEED = Number(process.env.QUIPU_DISCORD_SEED ?? 1);
const NEW_POST = /^POST \/channels\/\d+\/messages$/;

async function kill(run: Run): Promise<void> {
  run.child.kill('SIGKILL');
  await run.ended;
}

describe('quipu serve, killed and started again,', () => {
  it.each(['after', 'while'])(
    'obeys an old button, if that was %s its card was sent',
    async (when) => {
      const shell = await DiscordShell.prepare();
      const { discord, bot } = shell;
      const dm = discord.owner.dmWith(bot);
      const first = await shell.serve();
      if (when === 'while') {
        discord.hold(({ body }) => String(body?.content).startsWith('🔐'), { after: true });
      }
      const thread = await shell.mention('run echo once >> made.txt\nsay Made it');
      const card = await openCard(dm, 'made.txt');
      const [allow] = card.controls;
      if (when === 'after') {
        await first.shows('prompt sent to');
      }

      await kill(first);
      await shell.serve();
      discord.owner.click(card, allow);

      await expectClosed(card, 'Allowed');
      await discord.message(thread, /^Made it[^]*approved by/);
      expect(readFileSync(shell.file('made.txt'), 'utf8').trim()).toBe('once');
      expect(cardsIn(dm)).toEqual([card]);
      expect(await shell.patchesOf('tool.approved')).toMatchObject([{ place: 'discord' }]);
    },
  );

  it('carries over, once, what was written on either side meanwhile', async () => {
    const shell = await DiscordShell.prepare();
    const { discord, bot } = shell;
    const { owner, channel } = discord;
    const first = await shell.serve();
    const thread = await shell.mention('say Before');
    await discord.message(thread, /^Before/);

    await kill(first);
    const inThread = owner.say(thread, 'say Phone');
    const inChannel = owner.say(channel, `${bot.mention} say Fresh`);
    expect((await shell.quipu('ask', '--continue', 'say Terminal')).stdout).toBe('Terminal\n');
    const second = await shell.serve();
    await marked(inThread, '🏁');
    await marked(inChannel, '🏁');
    await kill(second);
    await shell.serve();
    await marked(owner.say(thread, 'say After'), '🏁');
    await discord.message(thread, /^After/);
    await discord.message(discord.threads[1], /^Fresh/);

    expect(discord.threads.map(spokenIn)).toEqual([
      ['Before', 'say Phone', '> say Terminal', 'Terminal', 'Phone', 'say After', 'After'],
      ['Fresh'],
    ]);
    expect(shell.prompts.map(({ blocks }) => blocks[0]).sort()).toEqual(
      ['After', 'Before', 'Fresh', 'Phone', 'Terminal'].map((word) => `say ${word}`),
    );
  });
});

/** Strikes, lets `talk` happen under the fault, and ends when the fault has had its effect. */
type Mishap = (site: DiscordSite, talk: () => Promise<void>) => Promise<void>;

function cut(resumable: boolean): Mishap {
  return async ({ discord, bot }, talk) => {
    await until(() => discord.gateway.connectionsOf(bot) === 1);
    discord.gateway.drop({ resumable });
    await talk();
  };
}

function outage(resumable: boolean): Mishap {
  return async (site, talk) => {
    await site.connected();
    site.discord.beginOutage({ resumable });
    await talk();
    await until(() => site.view.bots[0].connection.state === 'offline');
    site.discord.endOutage();
  };
}

function failedPost(plan: FaultPlan): Mishap {
  return async ({ discord }, talk) => {
    const fault = discord.fail(NEW_POST, plan);
    await talk();
    await fault.reached(plan.times);
  };
}

// discord.js hides up to three failures in a row from the bridge.
const MISHAPS = [
  cut(true),
  cut(false),
  outage(true),
  outage(false),
  failedPost({ with: 'reset' }),
  failedPost({ with: 'reset', after: true, times: 4 }),
  failedPost({ with: 'close', after: true }),
  failedPost({ with: 503, times: 4 }),
  failedPost({ with: 502, after: true }),
  failedPost({ with: 429 }),
];

it(`loses and doubles no message in 20 random disconnects (seed ${SEED})`, async () => {
  const { site, discord, chat, thread } = await mirroredChat();
  const deck = fc.shuffledSubarray([...MISHAPS, ...MISHAPS], { minLength: 20 });
  const [mishaps] = fc.sample(deck, { seed: SEED, numRuns: 1 });
  const wordsFrom = (side: string) => mishaps.map((_, index) => `${side}${index}`);

  for (const [index, mishap] of mishaps.entries()) {
    await mishap(site, async () => {
      // Two people, since one may send only ten messages a minute.
      (index % 2 ? discord.human : discord.owner).say(thread, `say Phone${index}`);
      await chat.send(`say Panel${index}`);
    });
  }
  await until(() => chat.endings.length >= 40);
  await chat.ask('say Last');
  await discord.message(thread, /^Last/);

  const said = chat.rows.flatMap((row) => (row.kind === 'message' ? [row.text] : []));
  const posted = spokenIn(thread);
  const starting = (texts: string[], start: string) =>
    texts.filter((text) => text.startsWith(start)).map((text) => text.split(' ').at(-1));
  for (const side of ['Phone', 'Panel']) {
    expect(starting(said, `say ${side}`)).toEqual(wordsFrom(side));
    expect(starting(posted, side)).toEqual(wordsFrom(side));
  }
  expect(starting(posted, '> say')).toEqual([...wordsFrom('Panel'), 'Last']);
  expect(site.prompts).toHaveLength(41);
});

it.each(['down', 'silent'])('runs a whole turn while Discord is %s', async (state) => {
  const { site, discord, chat, thread } = await mirroredChat();
  const silence = state === 'silent' ? discord.hold(/./, { times: Infinity }) : undefined;
  if (!silence) {
    discord.beginOutage();
  }

  const turn = await chat.send('write a.txt new', 'say Done');
  await chat.settle(await chat.request(), 'allow');

  expect((await chat.ending(turn)).outcome).toBe('replied');
  expect(spokenIn(thread)).toEqual([]);
  await until(() => site.view.waiting > 0);
  silence?.lift();
  discord.endOutage();
  await discord.message(thread, /^Done/);
  await until(() => cardsIn(site.dm).every(({ buttons }) => buttons.length === 0));
  expect(spokenIn(thread)).toEqual(['> write a.txt new\n> say Done', 'Done']);
});
