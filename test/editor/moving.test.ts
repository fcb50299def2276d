import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { AgentList, inRoom } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import type { Workbench } from '../support/editor/workbench';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const editor = useEditor(() => ({
  settings: {
    'quipu.agentServers': { scripted: scriptedServer(state) },
    'quipu.finishNotifications': false,
  },
}));
const state = editor.folder('agent');
const programs = editor.folder('home/.local/bin');
const web = editor.folder('web');
const api = editor.folder('api');
const far = editor.folder('far');
let list: AgentList;
let window: Workbench;

/** Without conversations: an agent that is drawn just before its companion arrives is unfolded. */
async function expectRows(...names: string[]): Promise<void> {
  const rows = async () => (await list.names()).filter((name) => !name.startsWith('say '));
  await expect.poll(rows).toEqual(['Dashboard', 'Pull Requests', ...names]);
}

async function moveToFolder(name: string, folder: string): Promise<void> {
  await list.choose(name, 'Move Agent to Workspace...');
  await window.pick('Another Folder...');
  await window.pickRows('extensions').waitFor();
  await window.pickInput.fill(`${folder}/`);
  await window.pickRows('extensions').waitFor({ state: 'hidden' });
  await window.page.getByRole('button', { name: 'Move Here' }).click();
}

// Each test goes on from the one before.
describe('a window with two folders', () => {
  beforeAll(async () => {
    const gone = editor.folder('web/gone');
    await inRoom(editor, web, async (room) => {
      const ada = await Member.add(room, 'Ada');
      await Member.add(room, 'Pal', {}, { companionOf: ada.id });
      await Member.add(room, 'Lost', { folder: gone });
    });
    rmSync(gone, { recursive: true });
    const file = path.join(editor.root, 'both.code-workspace');
    writeFileSync(file, JSON.stringify({ folders: [{ path: web }, { path: api }] }));
    list = await AgentList.open(editor, file);
    window = list.window;
  });

  test('the menu of a folder disables what does not apply to that folder', async () => {
    await expectRows('web', 'Ada', '↳ Pal', 'Lost', 'api');
    await list.click('Ada');
    await window.panel.send('say Remember this.');
    await window.panel.reply('Remember this.');
    await list.row('Ada', 'Idle').waitFor();

    const forAll = [
      'Restart All Agents',
      'Close All Agents',
      'Deactivate All Agents',
      'Broadcast to All Agents...',
    ];
    expect(await window.openMenu(window.treeRows(/^\s*api/))).toEqual([
      'New Agent...',
      'New from Bench...',
      ...forAll,
      'Manage Personas...',
    ]);
    expect(await list.disabledInOpenMenu()).toEqual(['New from Bench...', ...forAll]);
    await window.openMenu(window.treeRows(/^\s*web/));
    expect(await list.disabledInOpenMenu()).toEqual(['New from Bench...']);
  });

  test('a command in the menu of a folder is for the agents of that folder', async () => {
    await list.chooseForRow(window.treeRows(/^\s*web/), 'Close All Agents');
    expect(await list.answer('Cancel')).toContain('Remove 3 agents in web?');
    await expectRows('web', 'Ada', '↳ Pal', 'Lost', 'api');
  });

  test('Open In offers the programs that are installed', async () => {
    await list.choose('Ada', 'Open Agent Folder In...');
    await window.pickRows('New Window').waitFor();
    expect(await window.pickRows('Zed').count()).toBe(0);
    await window.pick('Integrated Terminal');
    await window.page.locator('.xterm-helper-textarea:focus').waitFor({ state: 'attached' });
    await window.page.keyboard.type('touch from-terminal\n');
    await expect.poll(() => existsSync(path.join(web, 'from-terminal'))).toBe(true);

    const zed = path.join(programs, 'zed');
    const said = path.join(programs, 'arguments');
    writeFileSync(said, '');
    writeFileSync(zed, `#!/bin/sh\necho "$@" > ${said}\n`);
    chmodSync(zed, 0o755);
    await list.choose('Ada', 'Open Agent Folder In...');
    await window.pick('Zed');
    await expect.poll(() => readFileSync(said, 'utf8')).toBe(`--new ${web}\n`);
  });

  test('an agent that cannot move stays where it is', async () => {
    await list.choose('Lost', 'Move Agent to Workspace...');
    await window.pick('api');
    await window.openNotificationCentre();
    await window.notified(/Lost cannot move, and stays here.*does not exist/);
    await expectRows('web', 'Ada', '↳ Pal', 'Lost', 'api');
    await window.clearNotifications();
  });

  test('an agent moves to the other folder with its companion and its session', async () => {
    await list.choose('Ada', 'Move Agent to Workspace...');
    await window.pick('api');
    await window.panel.frame.getByText(`Moved here from ${web}.`).waitFor();
    await window.panel.reply('Remember this.');
    await expectRows('web', 'Lost', 'Removed', 'api', 'Ada', '↳ Pal');
    await list.row('Ada', 'Idle').waitFor();

    await window.panel.send('say Still me.');
    await window.panel.reply('Still me.');
    expect(new Set(promptsSeen(state).map(({ sessionId }) => sessionId)).size).toBe(1);
    await window.screenshot('moved agent');
  });

  test('one that moves to a closed folder starts when that is opened', async () => {
    await moveToFolder('Ada', far);
    await expectRows('web', 'Lost', 'Removed', 'api', 'Removed');

    await window.openNotificationCentre();
    await window.notified(`Ada has moved to ${far}.`);
    await window.close();
    list = await AgentList.open(editor, far);
    window = list.window;
    await list.row('Ada', 'Idle').waitFor();
    await window.panel.reply('Still me.');
  });

  test('one that moves to another window appears and starts there at once', async () => {
    const other = await AgentList.open(editor, api);
    await other.window.treeRows('Removed').waitFor();
    await moveToFolder('Ada', api);
    await expectRows('Removed');
    await window.close();

    list = other;
    window = list.window;
    await list.row('Ada', 'Idle').waitFor();
    await expectRows('Ada', '↳ Pal', 'Removed');
  });

  test('Open In opens a new window on the folder that the agent works in', async () => {
    await list.choose('Ada', 'Open Agent Folder In...');
    const opened = window.page.context().waitForEvent('page');
    await window.pick('New Window');
    const page = await opened;
    await page.waitForURL((url) => url.searchParams.get('folder') === web);
    await expect.poll(() => page.title()).toContain('web');
  });
});
