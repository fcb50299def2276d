import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { ledgerFolder } from '../../src/room/home';
import { isAlive } from '../support/alive';
import { AgentList, inRoom } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const editor = useEditor(() => ({
  settings: {
    'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
    'terminal.integrated.gpuAcceleration': 'off',
  },
  // VS Code learns from bash, and not from sh, which command is running.
  env: { SHELL: '/bin/bash' },
}));
const folder = editor.folder('site');
const logs = editor.folder('logs');
let list: AgentList;
let window: Workbench;

/** A command that notes the id and the folder of each shell that runs it. */
function noting(name: string): string {
  return `echo "$$ $PWD" >> ${path.join(logs, name)}`;
}

function runsOf(name: string): { pid: number; cwd: string }[] {
  const file = path.join(logs, name);
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  return lines.map((line) => line.split(' ')).map(([pid, cwd]) => ({ pid: Number(pid), cwd }));
}

function lifeOf(name: string): boolean[] {
  return runsOf(name).map(({ pid }) => isAlive(pid));
}

function focusedTerminal(name: string): Locator {
  return window.page.locator(`.xterm-helper-textarea:focus[aria-label*=", ${name}"]`);
}

/** A tree that VS Code redraws just as it loses the focus takes that back, until a timer has run. */
async function focusShown(name: string): Promise<void> {
  const input = window.page.locator(
    `.terminal-wrapper.active .xterm-helper-textarea[aria-label*=", ${name}"]`,
  );
  const keepsFocus = async (element: HTMLElement) => {
    element.focus();
    await new Promise((resolve) => setTimeout(resolve));
    return element.matches(':focus');
  };
  await vi.waitUntil(() => input.evaluate(keepsFocus), PATIENCE);
}

async function typeIn(name: string, line: string): Promise<void> {
  await focusShown(name);
  await window.page.keyboard.type(`${line}\n`);
}

// Each test goes on from the one before.
describe('shell agents', () => {
  beforeAll(async () => {
    const active = { type: 'shell', activation: 'active' } as const;
    const stranger = editor.folder('stranger');
    await inRoom(
      editor,
      folder,
      (room) => Member.add(room, 'Planted', { ...active, command: noting('planted') }),
      stranger,
    );
    cpSync(ledgerFolder(stranger, folder), ledgerFolder(editor.quipuHome, folder), {
      recursive: true,
    });
    const lost = editor.folder('site/lost');
    await inRoom(editor, folder, async (room) => {
      await Member.add(room, 'Lost', { ...active, folder: lost });
      const web = editor.folder('site/web');
      await Member.add(room, 'Server', { ...active, folder: web, command: noting('server') });
      await Member.add(room, 'Tools', { type: 'shell', command: noting('tools') });
      await Member.add(room, 'Ada');
    });
    rmSync(lost, { recursive: true });
    list = await AgentList.open(editor, folder);
    window = list.window;
  });

  test('an active one starts with the workspace, whatever becomes of another', async () => {
    await list.row('Server', 'Idle').waitFor();
    await expect.poll(() => runsOf('server')).toMatchObject([{ cwd: path.join(folder, 'web') }]);
    await list.row('Lost', 'Error, The folder .* does not exist').waitFor();
    expect(await list.row('Tools', 'Stopped').count()).toBe(1);
  });

  test('one that another home has recorded is neither listed nor run', async () => {
    expect(await list.names()).not.toContain('Planted');
    expect(runsOf('planted')).toEqual([]);
  });

  test('a click opens the terminal, and what runs there is the status', async () => {
    await window.clearNotifications();
    await list.click('Tools');
    await expect.poll(() => lifeOf('tools')).toEqual([true]);
    await typeIn('Tools', 'sleep 600');
    await list.row('Tools', 'Idle, sleep 600').waitFor();
    await window.screenshot('shell agents');

    await window.page.keyboard.press('ControlOrMeta+Alt+PageUp');
    await focusedTerminal('Server').waitFor({ state: 'attached' });
    await list.row('Server').and(list.selected).waitFor();
  });

  test('a reload finds the terminals again', async () => {
    await expect.poll(() => window.savedTerminals.count).toBe(2);
    await window.reload();
    await list.row('Tools', 'Idle').waitFor();
    await list.click('Server');
    await typeIn('Server', noting('after-reload'));
    await expect.poll(() => runsOf('after-reload')).toHaveLength(1);
    expect(runsOf('server')).toEqual(runsOf('after-reload'));
    expect(lifeOf('tools')).toEqual([true]);
  });

  test('Restart All goes on past one that fails, and names it', async () => {
    await list.row('Lost', 'Error').waitFor();
    await window.clearNotifications();
    await list.chooseInViewMenu('Restart All Agents');
    expect(await list.answer('Restart')).toContain('Whatever runs in a shell’s terminal is ended.');
    await expect.poll(() => lifeOf('server')).toEqual([false, true]);
    await expect.poll(() => lifeOf('tools')).toEqual([false, true]);
    await window.openNotificationCentre();
    await window.notified(/Could not restart 1 of 3 agents\. Lost/);
    await window.clearNotifications();
  });

  test('Deactivate and killing the terminal stop it, and keep the agent', async () => {
    await list.choose('Tools', 'Deactivate Agent');
    await list.row('Tools', 'Stopped').waitFor();
    await expect.poll(() => lifeOf('tools')).toEqual([false, false]);

    await list.click('Tools');
    await expect.poll(() => lifeOf('tools')).toEqual([false, false, true]);
    await focusShown('Tools');
    await window.command('Terminal: Kill the Active Terminal Instance');
    await list.row('Tools', 'Stopped').waitFor();
  });

  test('a shell companion stops, starts and goes with its owner', async () => {
    await list.choose('Ada', 'New Shell Companion');
    await typeIn('Ada shell', noting('companion'));
    await expect.poll(() => lifeOf('companion')).toEqual([true]);
    await list.row('Ada shell', 'Idle').waitFor();

    await list.choose('Ada', 'Deactivate Agent');
    await expect.poll(() => lifeOf('companion')).toEqual([false]);
    await list.row('Ada shell', 'Stopped').waitFor();
    await list.click('Ada');
    await list.row('Ada shell', 'Idle').waitFor();
    await list.row('Ada', 'Idle').waitFor();
    await window.panel.caretFor('Ada');

    await list.click('Ada shell');
    await typeIn('Ada shell', noting('companion'));
    await expect.poll(() => lifeOf('companion')).toEqual([false, true]);
    await list.choose('Ada', 'Remove Agent');
    await list.answer('Remove');
    await expect.poll(() => lifeOf('companion')).toEqual([false, false]);
    await window.treeRows(/Removed\s*2/).waitFor();
  });

  test('one whose shell exits is removed', async () => {
    await list.click('Tools');
    await expect.poll(() => runsOf('tools')).toHaveLength(4);
    await typeIn('Tools', 'exit');
    await expect
      .poll(() => list.names())
      .toEqual(['Dashboard', 'Pull Requests', 'Lost', 'Server', 'Removed']);
  });

  test('a shell that VS Code does not hand back is ended before the next one starts', async () => {
    await list.click('Server');
    await typeIn('Server', `sh -c '${noting('job')}; exec sleep 600'`);
    await expect.poll(() => lifeOf('job')).toEqual([true]);
    // The terminal was opened to persist, and now nothing will ask for it.
    const forgetful = { 'terminal.integrated.enablePersistentSessions': false };
    await window.replaceUserSettings({ ...editor.server.settings, ...forgetful });
    await expect.poll(() => editor.server.settings).toMatchObject(forgetful);

    const address = window.page.url();
    await window.page.goto('about:blank');
    await expect.poll(() => editor.server.extensionHosts()).toEqual([]);
    expect(lifeOf('server')).toEqual([false, true]);
    await window.page.goto(address);
    await expect.poll(() => runsOf('server'), PATIENCE).toHaveLength(3);
    expect(lifeOf('server')).toEqual([false, false, true]);
    expect(lifeOf('job')).toEqual([false]);
  });
});
