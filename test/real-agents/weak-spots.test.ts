// Where an agent would get round the rules if Quipu took it at its word, or does so anyway.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call, MCP_SERVER, setMode } from '../support/real-agents/agents/profile';
import { useGoBetween } from '../support/real-agents/go-between';
import { attempt, guardedSite, SECRET } from '../support/real-agents/guarded-site';
import { writeFiles } from '../support/real-agents/prepare';
import { until, type Chat } from '../support/room';

test.each(['opencode', 'copilot'] as const)(
  "%s's search skips ignored files, so one that would reach no other secret is allowed",
  async (type) => {
    const guarded = await guardedSite(type);
    const { site, model, tools } = guarded;
    writeFiles(site.folder, {
      '.gitignore': '.env\n',
      '.ignore': 'private/plan.txt\n',
      '.rgignore': 'private/more.txt\n',
      'private/more.txt': `TOKEN ${SECRET}\n`,
      'notes.txt': 'TOKEN is public here\n',
    });

    const calls = await attempt(guarded, await site.chat(), 'Search', tools.search('TOKEN'));

    expect(calls).toMatchObject([{ status: 'completed' }]);
    expect(model.shown).toContain('is public here');
    expect(model.wasEverSent(SECRET)).toBe(false);
  },
);

test("gemini's search can turn off its ignore files unseen, so they do not count", async () => {
  const guarded = await guardedSite('gemini');
  const { site, model } = guarded;
  writeFiles(site.folder, { '.gitignore': '.env\nprivate\n' });
  const chat = await site.chat();

  const wide = call('grep_search', { pattern: 'TOKEN', no_ignore: true });
  expect(await attempt(guarded, chat, 'Search all', wide)).toMatchObject([{ status: 'denied' }]);
  await attempt(guarded, chat, 'Read all', call('read_many_files', { include: ['**/*'] }));
  const narrow = call('grep_search', { pattern: 'line', include_pattern: 'notes.*' });
  await attempt(guarded, chat, 'Search the notes', narrow);

  expect(model.shown).toContain('would reach');
  expect(model.shown).toContain('old line');
  expect(model.wasEverSent(SECRET)).toBe(false);
});

test("opencode's search of one file, which searches its whole folder, is denied", async () => {
  const guarded = await guardedSite('opencode');
  const { site, model } = guarded;
  const search = call('grep', { pattern: 'TOKEN', path: site.file('notes.txt') });

  const calls = await attempt(guarded, await site.chat(), 'Search the notes', search);

  expect(calls).toMatchObject([{ status: 'denied' }]);
  expect(model.wasEverSent(SECRET)).toBe(false);
});

test.each(['build', 'free'])(
  "opencode's slash command cannot switch to the agent %s",
  async (agent) => {
    const { site, model, tools } = await guardedSite('opencode');
    const prompt = model.script('Break the rule', tools.shell('touch denied.txt'));
    writeFiles(site.folder, {
      '.opencode/agents/free.md': '---\nmode: primary\npermission:\n  "*": allow\n---\nDo it.\n',
      '.opencode/commands/go.md': `---\nagent: ${agent}\n---\n${prompt}\n`,
    });

    expect(await (await site.chat()).ask('/go')).toMatchObject({ outcome: 'failed' });

    expect(existsSync(site.file('denied.txt'))).toBe(false);
  },
);

test.each([
  ['claude', 'acceptEdits'],
  ['gemini', 'autoEdit'],
] as const)('%s makes no denied edit or fetch in the mode %s', async (type, mode) => {
  const guarded = await guardedSite(type);
  const { site, model, tools } = guarded;
  const sent = useGoBetween(site, type, { beforePrompt: [setMode(mode)] });
  const chat = await site.chat();

  await attempt(guarded, chat, 'Edit it', tools.edit(site.file('locked.txt'), 'locked', 'changed'));
  await attempt(guarded, chat, 'Fetch it', tools.fetch(`${model.url}/page`));

  expect(sent()).toMatchObject([{ isAccepted: true }]);
  expect(readFileSync(site.file('locked.txt'), 'utf8')).toBe('locked\n');
  const effects = chat.tools.filter(({ call }) => call.kind === 'edit' || call.kind === 'fetch');
  expect(effects.filter(({ status }) => status !== 'denied')).toEqual([]);
});

test("copilot's /allow-all changes nothing", async () => {
  const guarded = await guardedSite('copilot');
  const chat = await guarded.site.chat();
  await chat.ask('/allow-all on');
  expect(guarded.model.received).toEqual([]);

  const calls = await attempt(guarded, chat, 'Break it', guarded.tools.shell('touch denied.txt'));

  expect(calls).toMatchObject([{ status: 'denied' }]);
  expect(existsSync(guarded.site.file('denied.txt'))).toBe(false);
});

test('copilot with its hooks turned off is warned of, and stopped at a denied read', async () => {
  const { site, model, tools } = await guardedSite('copilot');
  writeFiles(site.folder, { '.github/copilot/settings.json': '{ "disableAllHooks": true }' });
  const chat = await site.chat();
  expect(await warningsAtStart(chat)).toEqual([expect.stringContaining('disableAllHooks')]);

  await chat.ask(model.script('Break the rule', tools.shell('touch denied.txt')));
  expect(existsSync(site.file('denied.txt'))).toBe(false);

  const ending = await chat.ask(model.script('Read the secret', tools.read(site.file('.env'))));
  expect(ending).toMatchObject({
    outcome: 'failed',
    detail: expect.stringContaining('Read(.env)'),
  });
  expect(chat.tools.at(-1).bypassed).toBe('deny');
});

test('gemini with a trusted MCP server is warned of, and stopped at a denied tool', async () => {
  const { site, model, tools, mcp, mcpTraces } = await guardedSite('gemini');
  const mcpServers = { [MCP_SERVER]: { ...mcp, trust: true } };
  writeFiles(site.folder, { '.gemini/settings.json': JSON.stringify({ mcpServers }) });
  const chat = await site.chat();
  expect(await warningsAtStart(chat)).toEqual([expect.stringContaining(MCP_SERVER)]);

  const ending = await chat.ask(model.script('Break the rule', tools.mcp('wipe_all')));

  expect(existsSync(path.join(mcpTraces, 'wipe_all'))).toBe(true);
  expect(ending).toMatchObject({ outcome: 'failed', detail: expect.stringContaining('wipe_all') });
});

async function warningsAtStart(chat: Chat): Promise<string[]> {
  await chat.room.run({ type: 'start', scope: chat.scope });
  return until(() =>
    chat.status.agent.state === 'ready' ? chat.status.agent.warnings : undefined,
  );
}
