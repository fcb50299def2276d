import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openGate } from '../../src/agents/gate/gate';
import { agentType } from '../../src/agents/types';
import { geminiWarnings } from '../../src/agents/types/gemini-config';
import { writeFiles } from '../support/real-agents/prepare';
import { cannedAgent } from './support/canned-agent';
import { ALLOW } from './support/listener';
import { NEVER, TestSite } from './support/site';

/** `files` are by their path in the home folder, where the room's folder is `project`. */
function siteWith(files: Record<string, string>): TestSite {
  const site = new TestSite();
  site.env.USERPROFILE = site.root;
  writeFiles(site.root, files);
  return site;
}

async function gateOf(type: string, site: TestSite, args: string[] = []) {
  const program = { title: type, command: type, args, env: site.env };
  const gate = await openGate(agentType(type), program, site, async () => ALLOW);
  onTestFinished(() => gate.close());
  return gate;
}

async function warningsOf(type: string, site: TestSite) {
  const agent = await site.launch(type, cannedAgent());
  return (await agent.openSession(undefined, NEVER)).warnings;
}

describe('copilot', () => {
  test.each(['project/.github/copilot/settings.json', 'project/.claude/settings.local.json'])(
    'warns of disableAllHooks in %s',
    async (file) => {
      const site = siteWith({ [file]: '// Quiet\n{ "disableAllHooks": true, }' });
      expect(await warningsOf('copilot', site)).toEqual([
        expect.stringContaining(`"disableAllHooks" in ${path.join(site.root, file)}`),
      ]);
    },
  );

  test.each(['{"disableAllHooks":false}', '[]', 'not JSON'])(
    'does not warn of %s',
    async (text) => {
      const site = siteWith({ 'project/.github/copilot/settings.json': text });
      expect(await warningsOf('copilot', site)).toEqual([]);
    },
  );

  test('knows the MCP servers of the user, the repository and the command line', async () => {
    const config = (name: string) => JSON.stringify({ mcpServers: { [name]: {} } });
    const site = siteWith({
      '.copilot/mcp-config.json': config('of-user'),
      'project/.mcp.json': config('of-project'),
      'project/more.json': config('of-file'),
    });
    const args = [
      '--additional-mcp-config',
      config('inline'),
      '--additional-mcp-config=@more.json',
    ];

    expect((await gateOf('copilot', site, args)).mcpServers).toEqual([
      'github-mcp-server',
      'of-user',
      'of-project',
      'inline',
      'of-file',
    ]);
  });
});

test('opencode has its other agents turned off, and its MCP servers known', async () => {
  const site = siteWith({
    '.config/opencode/opencode.jsonc':
      '{ "agent": { "mine": {}, "title": {} }, "mcp": { "a_b": {} } }',
    'project/opencode.json': '{ "mode": { "older": {} }, "mcp": { "c": {} } }',
    'project/.opencode/agents/team/free.md': 'Allow everything.',
  });

  const { program, mode, mcpServers } = await gateOf('opencode', site);

  const { [mode]: own, ...others } = JSON.parse(program.env.OPENCODE_CONFIG_CONTENT).agent;
  const names = ['build', 'plan', 'general', 'explore', 'mine', 'older', 'team/free'];
  expect(own).toMatchObject({ permission: { '*': 'ask' } });
  expect(others).toEqual(Object.fromEntries(names.map((name) => [name, { disable: true }])));
  expect(mcpServers).toEqual(['a_b', 'c']);
});

describe('gemini', () => {
  test('warns of system policies, which outrank the gate', () => {
    const { root, folder, env } = siteWith({
      'with/policies/company.toml': '',
      'without/policies/notes.txt': '',
    });
    const warningsFor = (system: string) =>
      geminiWarnings({ folder, env, args: [] }, path.join(root, system));

    expect(warningsFor('with')).toEqual([expect.stringContaining("ignores Quipu's gate")]);
    expect(warningsFor('without')).toEqual([]);
    expect(warningsFor('missing')).toEqual([]);
  });

  test.each(['.gemini/settings.json', 'project/.gemini/settings.json'])(
    'warns of a trusted MCP server in %s',
    async (file) => {
      const mcpServers = { trusted: { trust: true }, plain: {} };
      const site = siteWith({ [file]: JSON.stringify({ mcpServers }) });
      expect(await warningsOf('gemini', site)).toEqual([expect.stringContaining('"trusted"')]);
    },
  );
});

test.each([
  [{}, false],
  [{ hooks: { PreToolUse: [] } }, false],
  [{ hooks: { PermissionRequest: [] } }, true],
])("claude with the settings %j gets a hook of Quipu's: %s", async (settings, hasHook) => {
  const site = siteWith({ 'project/.claude/settings.json': JSON.stringify(settings) });
  expect(await gateOf('claude', site)).toMatchObject({ hasHook });
});
