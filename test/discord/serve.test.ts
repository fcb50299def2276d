import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { DISCORD_SETTING } from '../../src/discord/settings';
import { writeFiles } from '../support/real-agents/prepare';
import { knot, profile } from '../support/rig';
import { Chat, until } from '../support/room';
import { DIST, tempFolder } from '../support/sandbox';
import { DiscordShell } from './serve-support';

const hasSignals = process.platform !== 'win32';

/** Two bots, of which the second has the longer name. */
async function withTwoBots() {
  const shell = await DiscordShell.prepare();
  const archivist = shell.discord.addBot('archivist');
  Object.assign(shell.variables, { SCOUT_TOKEN: shell.bot.token, OTHER_TOKEN: archivist.token });
  shell.change({
    bots: [
      { name: 'scout', tokenEnv: 'SCOUT_TOKEN' },
      { name: 'archivist', tokenEnv: 'OTHER_TOKEN' },
    ],
  });
  return { shell, archivist };
}

describe('quipu serve', () => {
  it('puts the request of a knot’s run to the owner in private', async () => {
    const shell = await DiscordShell.prepare();
    const { discord } = shell;
    writeFiles(shell.folder, {
      ...profile(),
      ...knot('check', 'menus', ['run touch one', 'say Done.']),
    });
    await shell.quipu('rig', 'run', '--until-idle');
    writeFiles(shell.folder, { 'menus/a.md': 'A' });
    const run = await shell.serve();

    const card = await until(() => discord.messages.find(({ buttons }) => buttons.length > 0));
    expect(card.text).toMatch(/\*\*check\*\*.*prompted by the rig[^]*touch one/);
    expect(card.pinged).toEqual([discord.owner.id]);
    expect(discord.channel.posts).toEqual([]);
    await run.shows('prompt sent to dm');
    discord.owner.click(card, 'Allow');

    await run.shows('completed  main-loom/check');
    expect(existsSync(shell.file('one'))).toBe(true);
  });

  it.runIf(hasSignals)('tells what bots do on stdout, and how they stand on stderr', async () => {
    const { shell } = await withTwoBots();
    const { discord, bot } = shell;
    const run = await shell.serve();

    await discord.message(await shell.mention('say One\x1b[2J\\nscout  forged'), 'forged');
    await run.shows('turn done');
    discord.withhold(bot, 'AttachFiles');
    await run.shows('warning: The Discord bot "scout" needs a fix. The bot lacks Attach Files.');
    discord.gateway.drop({ bot });
    await run.shows('The Discord bot "scout" is offline.');
    await expect.poll(() => run.stderr.match(/"scout" is connected/g)).toHaveLength(2);
    discord.resetToken(bot);
    await run.shows('warning: The Discord bot "scout" has stopped. Discord does not accept');
    run.child.kill('SIGINT');

    const { code, stdout } = await run.ended;
    expect(code).toBe(0);
    expect(stdout.trimEnd().split('\n')).toEqual([
      expect.stringMatching(/^scout {6}▸ .*say One/),
      expect.stringMatching(/^scout {6}◆ One/),
      expect.stringMatching(/^scout {6}── turn done/),
    ]);
    expect(stdout).not.toContain('\x1b');
  });

  it.runIf(process.platform === 'linux')('gives each bot a colour on a terminal', async () => {
    const { shell, archivist } = await withTwoBots();
    shell.variables.TERM = 'xterm-256color';
    const run = shell.startOnTerminal('serve');
    await run.shows('"scout" is connected');
    await run.shows('"archivist" is connected');

    await shell.mention('say Hi');
    await shell.mention('say Ho', archivist);

    await run.shows('\x1b[36mscout    \x1b[39m  ◆ Hi');
    await run.shows('\x1b[35marchivist\x1b[39m  ◆ Ho');
    await run.answer('Serving', '\x03');
    expect((await run.ended).code).toBe(0);
  });

  it('names a malformed setting and its line, and a missing token', async () => {
    const shell = await DiscordShell.prepare();
    shell.change({ channelId: '#agents' });
    const complaint = /settings\.json:\d+:3: The setting quipu\.discord\.channelId is wrong/;
    expect(await shell.quipu('serve')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(complaint),
    });

    shell.change({ channelId: shell.discord.channel.id });
    delete shell.variables.QUIPU_DISCORD_TOKEN;
    await shell.start('serve').shows('set the environment variable QUIPU_DISCORD_TOKEN');
    expect(shell.discord.requests()).toEqual([]);
  });

  it('follows the settings file, and is off while that has a mistake', async () => {
    const shell = await DiscordShell.prepare();
    const { discord, bot } = shell;
    const run = await shell.serve();

    shell.change({ humans: ['hana'] });
    await run.shows('warning: Discord is off. The setting quipu.discord.humans.0 is wrong');
    await expect.poll(() => discord.gateway.connectionsOf(bot)).toBe(0);
    shell.change({ humans: [discord.human.id] });
    await expect.poll(() => run.stderr.match(/"scout" is connected/g)).toHaveLength(2);

    const question = discord.human.say(discord.channel, `${bot.mention} say Welcome`);
    await discord.message(await discord.thread(question), /^Welcome/);
  });

  it.runIf(hasSignals)(
    'keeps every token from agents, shells, the ledger and the log',
    async () => {
      const shell = await DiscordShell.prepare();
      const { token } = shell.bot;
      Object.assign(shell.variables, { MINE: token, THEIRS: token, HARMLESS: 'passed on' });
      shell.change({
        bots: [{ name: 'scout', tokenEnv: 'MINE' }],
        rooms: { [shell.folder]: {}, '/other': { bots: [{ name: 'far', tokenEnv: 'THEIRS' }] } },
      });
      const run = shell.start('serve', '--trace');
      await run.shows('is connected');
      const chat = await Chat.begin(await shell.join());

      await chat.ask('sneak env > ../agent.txt');
      await chat.room.run({ type: 'runShell', scope: chat.scope, command: 'env > ../shell.txt' });
      await until(() => chat.rows.find((row) => row.kind === 'shell' && row.end));

      const seen = ['agent.txt', 'shell.txt'].map((name) =>
        readFileSync(path.join(shell.root, name), 'utf8'),
      );
      seen.forEach((text) => expect(text).toContain('HARMLESS=passed on'));
      const ledger = JSON.stringify(await shell.timeline());
      expect([...seen, ledger, run.stdout, run.stderr].join()).not.toContain(token);
    },
  );
});

describe.runIf(hasSignals)('the bridge is loaded', () => {
  it('by serve, with the setting', async () => {
    const shell = await DiscordShell.prepare();
    expect(await loadedBy(shell, 'is connected', 'serve')).toEqual({ bridge: true, workers: 2 });
  });

  it.each([undefined, {}, { apiUrl: 'http://127.0.0.1:1/api' }])('not with %j', async (setting) => {
    const shell = await DiscordShell.prepare();
    shell.configure({ [DISCORD_SETTING]: setting });
    expect(await loadedBy(shell, 'Serving', 'serve')).toEqual({ bridge: false, workers: 1 });
  });

  it('by no other command', async () => {
    const shell = await DiscordShell.prepare();
    const loaded = await loadedBy(shell, 'Hello', 'ask', 'say Hello');
    expect(loaded).toEqual({ bridge: false, workers: 1 });
    expect(shell.discord.requests()).toEqual([]);
  });
});

/** Whether V8 saw the top level of a module of the bridge run. One worker is the ledger's. */
async function loadedBy(shell: DiscordShell, sign: string, ...args: string[]) {
  const coverage = tempFolder();
  const preload = path.join(shell.root, 'count-workers.cjs');
  writeFileSync(preload, 'process.on("worker", () => console.error("A worker started."))');
  shell.variables.NODE_V8_COVERAGE = coverage;
  shell.variables.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  const run = shell.start(...args);
  await run.shows(sign);
  if (args[0] === 'serve') {
    run.child.kill('SIGINT');
  }
  const { stderr } = await run.ended;

  const constant = readFileSync(path.join(DIST, 'cli.js'), 'utf8').indexOf('["https://cdn.discord');
  expect(constant).toBeGreaterThan(0);
  const [innermost] = readdirSync(coverage)
    .filter((name) => name.startsWith(`coverage-${run.child.pid}-`))
    .flatMap((name): Profiler.ScriptCoverage[] => {
      return JSON.parse(readFileSync(path.join(coverage, name), 'utf8')).result;
    })
    .filter(({ url }) => url.endsWith('/cli.js'))
    .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges))
    .filter(({ startOffset, endOffset }) => startOffset <= constant && constant < endOffset)
    .sort((one, other) => other.startOffset - one.startOffset);
  return { bridge: innermost.count > 0, workers: stderr.match(/A worker started/g)?.length };
}
