import { describe, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { writeFiles } from '../support/real-agents/prepare';
import { Site } from '../support/room';
import { Member, useTool } from '../support/team';
import { httpServer, NOTE_TOOLS, stdioServer, WEB_TOOLS } from './support';

/** An agent that is never started, with a home and a repository to put its configuration in. */
async function setUp(type = 'claude', options?: string) {
  const site = new Site();
  writeFiles(site.folder, { '.git/HEAD': '' });
  const room = await site.open();
  const { id: agent } = await Member.add(room, 'Ada', { type, options });
  return {
    site,
    notes: stdioServer(site.root),
    /** `file` is relative to the home, in which the repository is `project`. */
    configure: (file: string, config: object) =>
      writeFiles(site.root, { [file]: JSON.stringify(config) }),
    async states() {
      const { servers } = await room.run({ type: 'listServers', agent });
      return Object.fromEntries(servers.map(({ name, state }) => [name, state]));
    },
    tools: (server: string, consent?: string) =>
      room.run({ type: 'listServerTools', agent, server, consent }),
  };
}

describe("Quipu's own server", () => {
  test('is connected only while a process that has called it runs', async () => {
    const room = await new Site('--tools').open();
    const ada = await Member.add(room, 'Ada');
    const state = async () => (await room.run({ type: 'inspectAgent', agent: ada.id })).ownServer;

    const chat = await ada.start();
    expect(await state()).toBe('offered');
    await useTool(chat, 'list-agents');
    expect(await state()).toBe('connected');
    await ada.run('deactivateAgent');
    await expect.poll(state).toBe('offered');

    expect(await room.run({ type: 'listServerTools', agent: ada.id, server: 'quipu' })).toEqual({
      outcome: 'listed',
      tools: expect.arrayContaining([{ name: 'send-message', description: expect.any(String) }]),
    });
  });

  test('is all that is known of a custom type, which may not support it', async () => {
    const room = await new Site().open();
    const ada = await Member.add(room, 'Ada');
    await ada.start();

    expect(await room.run({ type: 'inspectAgent', agent: ada.id })).toMatchObject({
      ownServer: 'unsupported',
    });
    expect(await room.run({ type: 'listServers', agent: ada.id })).toEqual({
      servers: [],
      trouble: expect.stringContaining('unavailable'),
    });
  });
});

describe('a stdio server', () => {
  test('starts only when asked, as configured but for credentials, and ends whole', async () => {
    const { site, notes, configure, states, tools } = await setUp();
    const args = [...notes.entry.args, 'two words', '; echo *'];
    const env = { LEVEL: 'debug', API_KEY: 'made-up', DATABASE: 'db://me:made-up@localhost' };
    Object.assign(site.env, { OF_THE_USER: 'made-up' });
    configure('.claude.json', { mcpServers: { notes: { ...notes.entry, args, env } } });

    expect(await states()).toEqual({ notes: 'configured' });
    expect(notes.starts()).toEqual([]);
    expect(await tools('notes')).toEqual({ outcome: 'listed', tools: NOTE_TOOLS });

    const [start] = notes.starts();
    expect(start).toMatchObject({ args: args.slice(2), cwd: site.folder, env: { LEVEL: 'debug' } });
    expect(JSON.stringify(start.env)).not.toContain('made-up');
    expect(start.pids.filter(isAlive)).toEqual([]);
  });

  test('is not started on a guess', async () => {
    const { notes, configure, tools } = await setUp();
    const { entry } = notes;
    const other = { ...entry, args: [...entry.args, '--other'] };
    configure('.claude.json', {
      mcpServers: {
        inArgument: { ...entry, args: [...entry.args, '${HOME}'] },
        inVariable: { ...entry, env: { PLACE: '$HOME' } },
        disputed: entry,
        shadowed: entry,
        agreed: entry,
      },
    });
    configure('project/.mcp.json', {
      mcpServers: { disputed: other, shadowed: { command: 7 }, agreed: entry },
    });
    const refusal = (words: string) => ({
      outcome: 'notContacted',
      reason: expect.stringContaining(words),
    });

    expect(await tools('inArgument')).toEqual(refusal('placeholder'));
    expect(await tools('inVariable')).toEqual(refusal('placeholder'));
    expect(await tools('disputed')).toEqual(refusal('disagree'));
    expect(await tools('shadowed')).toEqual(refusal('cannot be read'));
    await expect(tools('unheard')).rejects.toThrow('Ada has no MCP server "unheard".');
    expect(notes.starts()).toEqual([]);
    expect(await tools('agreed')).toMatchObject({ outcome: 'listed' });
  });

  test('of a repository needs consent, which covers only the command that was shown', async () => {
    const { site, notes, configure, tools } = await setUp();
    const offer = (env: object) =>
      configure('project/.mcp.json', { mcpServers: { notes: { ...notes.entry, env } } });
    async function consentAskedFor(earlier?: string) {
      const answer = await tools('notes', earlier);
      return answer.outcome === 'needsConsent' ? answer : expect.unreachable(answer.outcome);
    }

    offer({});
    const first = await consentAskedFor();
    expect(first.places).toEqual([site.file('.mcp.json')]);
    expect(first.subject).toContain(notes.entry.args[1]);
    offer({ LEVEL: 'loud and clear' });
    const second = await consentAskedFor(first.consent);
    expect(second.subject).toMatch(/^LEVEL='loud and clear' /);
    expect(notes.starts()).toEqual([]);

    expect(await tools('notes', second.consent)).toEqual({ outcome: 'listed', tools: NOTE_TOOLS });
  });

  test('that is missing or fails says why', async () => {
    const { configure, tools } = await setUp();
    const script = 'console.error("No key."); process.exitCode = 4';
    configure('.claude.json', {
      mcpServers: {
        missing: { command: './no-such-server' },
        failing: { command: process.execPath, args: ['-e', script], env: { API_KEY: 'made-up' } },
      },
    });

    expect(await tools('missing')).toEqual({
      outcome: 'failed',
      reason: 'The command "./no-such-server" was not found.',
    });
    expect(await tools('failing')).toEqual({
      outcome: 'failed',
      reason: 'It ended with exit code 4. It was started without API_KEY. No key.',
    });
  });
});

describe('an HTTP server', () => {
  test('is asked without its headers, and may want a sign-in', async () => {
    const { configure, tools } = await setUp();
    const { url, requests } = await httpServer();
    const headers = { Authorization: 'Bearer made-up', 'X-Key': 'made-up' };
    configure('.claude.json', {
      mcpServers: {
        open: { type: 'http', url: `${url}/mcp`, headers },
        older: { type: 'sse', url: `${url}/sse`, headers },
        untyped: { url: `${url}/sse` },
        closed: { type: 'http', url: `${url}/private`, headers },
        wrong: { type: 'http', url: `${url}/nowhere` },
        odd: { type: 'http', url: 'not a URL' },
      },
    });

    for (const name of ['open', 'older', 'untyped']) {
      expect(await tools(name), name).toEqual({ outcome: 'listed', tools: WEB_TOOLS });
    }
    expect(await tools('closed')).toEqual({ outcome: 'needsSignIn' });
    expect(await tools('wrong')).toMatchObject({ outcome: 'failed' });
    expect(await tools('odd')).toMatchObject({ reason: 'Its address is not an HTTP URL.' });
    expect(JSON.stringify(requests)).not.toContain('made-up');
  });

  test('is not contacted if it is off, or only a repository names it', async () => {
    const { site, configure, states, tools } = await setUp();
    const { url, requests } = await httpServer();
    const entry = { type: 'http', url: `${url}/mcp` };
    const project = { mcpServers: { off: entry }, disabledMcpServers: ['off'] };
    configure('.claude.json', { projects: { [site.folder.replaceAll('\\', '/')]: project } });
    configure('project/.mcp.json', { mcpServers: { refused: entry, shared: entry } });
    configure('project/.claude/settings.local.json', { disabledMcpjsonServers: ['refused'] });

    expect(await states()).toEqual({
      off: 'disabled',
      refused: 'unapproved',
      shared: 'configured',
    });
    expect(await tools('off')).toMatchObject({ outcome: 'notContacted' });
    expect(await tools('refused')).toMatchObject({ outcome: 'notContacted' });
    expect(await tools('shared')).toMatchObject({ action: 'contact', subject: entry.url });
    expect(requests).toEqual([]);
  });
});

describe('the configuration of', () => {
  async function expectOwnOffAndShared({ states, tools }: Awaited<ReturnType<typeof setUp>>) {
    expect(await states()).toMatchObject({ own: 'configured', off: 'disabled' });
    expect(await tools('own')).toEqual({ outcome: 'listed', tools: NOTE_TOOLS });
    expect(await tools('off')).toMatchObject({ outcome: 'notContacted' });
    expect(await tools('shared')).toMatchObject({ outcome: 'needsConsent' });
  }

  test('Gemini CLI', async () => {
    const gemini = await setUp('gemini');
    const { entry } = gemini.notes;
    const web = { httpUrl: `${(await httpServer()).url}/mcp` };
    gemini.configure('.gemini/settings.json', {
      mcpServers: { own: entry, off: entry, Paused: entry, unlisted: entry, web },
      mcp: { excluded: ['off'], allowed: ['own', 'shared', 'paused', 'web'] },
    });
    gemini.configure('.gemini/mcp-server-enablement.json', { paused: { enabled: false } });
    gemini.configure('project/.gemini/settings.json', { mcpServers: { shared: entry } });

    await expectOwnOffAndShared(gemini);
    expect(await gemini.states()).toMatchObject({ Paused: 'disabled', unlisted: 'unapproved' });
    expect(await gemini.tools('web')).toEqual({ outcome: 'listed', tools: WEB_TOOLS });
  });

  test('OpenCode', async () => {
    const opencode = await setUp('opencode');
    const { command, args } = opencode.notes.entry;
    const entry = { type: 'local', command: [command, ...args] };
    const filled = { ...entry, environment: { PLACE: '{env:HOME}' } };
    opencode.configure('.config/opencode/opencode.json', {
      mcp: { own: entry, off: entry, filled },
    });
    opencode.configure('project/opencode.jsonc', {
      mcp: { shared: entry, off: { enabled: false }, own: { enabled: true } },
    });

    await expectOwnOffAndShared(opencode);
    expect(await opencode.tools('filled')).toMatchObject({ outcome: 'notContacted' });
  });

  test('GitHub Copilot', async () => {
    const copilot = await setUp('copilot', '--disable-mcp-server flagged');
    const entry = { ...copilot.notes.entry, type: 'local', tools: ['*'] };
    const mcpServers = { own: entry, off: entry, flagged: entry };
    copilot.configure('.copilot/mcp-config.json', { mcpServers });
    copilot.configure('.copilot/settings.json', { disabledMcpServers: ['off'] });
    copilot.configure('project/.github/mcp.json', { mcpServers: { shared: entry } });

    await expectOwnOffAndShared(copilot);
    expect(await copilot.states()).toMatchObject({ flagged: 'disabled' });
  });
});
