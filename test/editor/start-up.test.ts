import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findProgram } from '../../src/agents/locate/find';
import { isAlive } from '../support/alive';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import { WIDTHS, type Workbench } from '../support/editor/workbench';
import { agentPids, scriptedServer } from '../support/scripted-agent';

/** An npm registry that keeps its callers waiting until it is told to refuse them. */
let registryRefuses = false;
const registry = createServer((_request, response) => {
  if (registryRefuses) {
    response.writeHead(404).end('{}');
  }
});

const editor = useEditor(async () => {
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  const { port } = registry.address() as AddressInfo;
  const crash = 'console.error("Cannot find module left-pad"); process.exit(7)';
  return {
    env: {
      npm_config_registry: `http://127.0.0.1:${port}/`,
      npm_config_fetch_retry_mintimeout: '1',
    },
    settings: {
      'quipu.defaultAgentType': 'clod',
      'quipu.logAcpTraffic': true,
      'quipu.agentServers': {
        broken: { command: process.execPath, args: ['-e', crash] },
        mistyped: { command: 'node', args: 'agent.js' },
        slow: scriptedServer(slowState, '--slow-start'),
        'by-token': scriptedServer(editor.folder('by-token'), '--signed-out'),
        'by-terminal': scriptedServer(editor.folder('by-terminal'), '--signed-out'),
      },
    },
  };
});
const slowState = editor.folder('slow');
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(editor.folder('project'));
  panel = window.panel;
});

afterAll(() => {
  registry.closeAllConnections();
  registry.close();
});

test('a wrong default type is named, with a way to the setting', async () => {
  await window.command('Quipu: New Conversation');
  const error = await window.notificationText('Unknown agent type "clod"');
  expect(error).toContain('quipu.defaultAgentType');
  expect(error).toContain('Open Settings');

  await window.showQuipu();
  await panel.button('New Conversation').waitFor();
  expect(await window.reviewLooks('welcome')).toEqual([]);
  await window.clearNotifications();
});

test('a wrong entry of quipu.agentServers is named', async () => {
  await window.newConversation('mistyped');
  expect(await panel.card('mistyped failed').innerText()).toContain(
    'quipu.agentServers.mistyped.args',
  );
});

test('a failed launch shows the command, the exit code and stderr', async () => {
  await window.newConversation('broken');
  const card = await panel.card('broken failed').innerText();
  expect(card).toContain(process.execPath);
  expect(card).toMatch(/Exit\s+.*7/);
  expect(card).toMatch(/Error output\s+Cannot find module left-pad/);
  expect(await window.reviewLooks('launch failed')).toEqual([]);
});

test('a slow start shows its steps and their time, and can be cancelled', async () => {
  await window.newConversation('slow');
  const current = panel.card('Starting slow').getByRole('listitem').last();
  await expect.poll(() => current.innerText()).toMatch(/\s[1-9]\d* s$/);
  await expect.poll(() => agentPids(slowState).filter(isAlive)).toHaveLength(1);
  expect(await window.reviewLooks('starting')).toEqual([]);

  await panel.button('Cancel').click();
  await panel.card('Starting slow').waitFor({ state: 'hidden' });
  await expect.poll(() => agentPids(slowState).filter(isAlive)).toEqual([]);
});

test('a missing agent is offered for installation, which shows how it goes', async () => {
  // A copy of the developer's own must never be run.
  const signal = new AbortController().signal;
  expect(await findProgram('codex-acp', { env: editor.env, signal })).toBeUndefined();
  await window.newConversation('Codex');
  const offer = panel.card('Codex is not installed');
  expect(await offer.innerText()).toMatch(/@agentclientprotocol\/codex-acp@\d/);
  expect(await window.reviewLooks('missing')).toEqual([]);

  const asked = once(registry, 'request');
  await panel.button('Install').click();
  await asked;
  expect(await panel.card('Starting Codex').innerText()).toContain('Installing');
  await window.screenshot('installing');

  registryRefuses = true;
  registry.closeAllConnections();
  await expect.poll(() => offer.innerText()).toContain('404');
  await panel.button('Install').waitFor();
  await window.screenshot('install failed');
});

test('signing in sends the message that was refused', async () => {
  await window.newConversation('by-token');
  await panel.card('Sign in to by-token').waitFor();
  await panel.send('hello');
  await panel.endings('Failed').waitFor();
  expect(await window.reviewLooks('signed out')).toEqual([]);

  await panel.button('Use a token').click();
  await panel.reply('You said: hello');
  expect(await panel.messages.count()).toBe(1);
});

test('a sign-in that needs a terminal runs in one, and then retries', async () => {
  await window.newConversation('by-terminal');
  await panel.button('Log in with a terminal').click();
  await panel.frame.getByText('Ask about this folder').waitFor();

  await panel.send('hello');
  expect(await panel.replies.innerText()).toBe('You said: hello');
});

test('the log shows ACP traffic when asked to', async () => {
  await window.newConversation('Demo agent (scripted)');
  // The output view renders only what is in sight, and a message wraps over many lines.
  await window.setSideBarWidth(WIDTHS.narrow);
  await window.command('Quipu: Show Log');
  const log = window.page.locator('.output-view .view-lines');
  await expect.poll(() => log.innerText()).toMatch(/from\sDemo\sagent.*"jsonrpc":"2.0"/);
});
