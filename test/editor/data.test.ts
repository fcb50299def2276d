import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { ledgerFolder } from '../../src/room/home';
import { joinRoom } from '../../src/room/remote/shared-room';
import { listRooms } from '../../src/room/stored/list';
import { entriesIn, exportOf } from '../data/support';
import { roomOptions } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { filesHolding } from '../support/erasure';
import { Site } from '../support/room';
import { ROOT } from '../support/sandbox';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const editor = useEditor(() => {
  const reader = editor.folder('extensions/example.reader-1.0.0');
  cpSync(path.join(ROOT, 'test/data/reader-extension'), reader, { recursive: true });
  return {
    settings: {
      'quipu.defaultAgentType': 'scripted',
      'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent')) },
    },
  };
});
const project = editor.folder('project');
let window: Workbench;

beforeAll(async () => {
  window = await editor.open(project);
  await window.newConversation();
});

/** Types a path into the file dialog, once that has listed the folder that it starts in. */
async function chooseFile(title: string, button: string, file: string): Promise<void> {
  const dialog = window.page.locator('.quick-input-widget', { hasText: title });
  await window.pickRows('..').first().waitFor();
  await window.pickInput.fill(file);
  await dialog.getByRole('button', { name: button, exact: true }).click();
  await dialog.waitFor({ state: 'hidden' });
}

/** In the centre, since VS Code shows no toast for a notification that follows three in a rush. */
async function told(text: string | RegExp): Promise<void> {
  await window.openNotificationCentre();
  await window.notified(text);
  await window.clearNotifications();
}

function dialog(): Locator {
  return window.page.locator('.monaco-dialog-box');
}

async function importFile(name: string, text: string): Promise<void> {
  const file = path.join(editor.env.HOME, name);
  writeFileSync(file, text);
  await window.command('Quipu: Import Ledger...');
  await chooseFile('Import Ledger', 'Import', file);
}

// Each test goes on from the one before.
describe('your data', () => {
  test('another extension follows the open requests through the API, whose types are installed', async () => {
    const statusBar = window.page.locator('.statusbar');
    await window.panel.send('write notes.txt hello');
    await statusBar.getByText('Reader sees Edit of notes.txt').waitFor();
    await window.panel.button('Allow').click();
    await statusBar.getByText('Reader sees no request').waitFor();
    await window.panel.idle();

    const extensions = path.join(editor.root, 'extensions');
    const installed = readdirSync(extensions).find((name) => name.startsWith('quipu.quipu'));
    expect(existsSync(path.join(extensions, installed, 'api', 'quipu.d.ts'))).toBe(true);
  });

  test('Show Ledger says where it is and how large, and verifies it', async () => {
    await window.clearNotifications();
    await window.command('Quipu: Show Ledger');
    await window.page.getByText(/^Ledger of project: \d+ records, [\d.]+ kB$/).waitFor();
    const copying = await window.pickRows('Copy Path').innerText();
    expect(copying).toContain(ledgerFolder(editor.quipuHome, project));
    await window.screenshot('show ledger');

    await window.pickRows('Verify').click();
    await window.pickInput.waitFor({ state: 'hidden' });
    await told(/Verified \d+ records: no faults/);
  });

  test('an export is a private file with every record', async () => {
    const file = path.join(editor.env.HOME, 'backup.jsonl');
    await window.command('Quipu: Export Ledger...');
    await chooseFile('Export Ledger', 'OK', file);
    await expect.poll(() => existsSync(file), PATIENCE).toBe(true);

    const entries = entriesIn(readFileSync(file, 'utf8'));
    await told(`Exported ${entries.length} records to`);
    expect(entries.map(({ verb }) => verb)).toContain('tool.approved');
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test('a bad import names its line, and a good one can be read at once', async () => {
    const elsewhere = new Site();
    const chat = await (await Member.add(await elsewhere.open(), 'Grace')).start();
    await chat.send('say Hello from afar.', 'run node --eval 1');
    await chat.request();
    const text = await exportOf(elsewhere);

    await importFile('bad.jsonl', `${text}oops\n`);
    await told(`Line ${entriesIn(text).length + 1} is not JSON`);
    await importFile('good.jsonl', text);
    await told(`Imported ${entriesIn(text).length} new records.`);

    await window.clickInTree(window.treeRows('Imported'));
    await window.clickInTree(window.treeRows('Grace').locator('.monaco-tl-twistie'));
    await window.clickInTree(window.treeRows('Hello from afar'));
    await window.panel.button('Restore Agent').waitFor();
    await window.panel.reply('Hello from afar.');
    await window.screenshot('imported conversation');
    expect(await window.panel.button('Allow').count()).toBe(0);
    expect(await window.reviewLooks('imported')).toEqual([]);
  });

  test('the window’s own room can be deleted, after a question that says what goes', async () => {
    const former = editor.folder('before/project');
    const room = await joinRoom(roomOptions(editor, former), 'command');
    await Member.add(room, 'Mover').finally(() => room.close());
    rmSync(former, { recursive: true });

    await window.command('Quipu: Manage Rooms...');
    await window.pickRows('folder is gone').waitFor();
    await window.screenshot('rooms');
    await window.pickRows(project).click();
    await window.pickRows('Delete Room...').click();
    expect(await dialog().innerText()).toMatch(/2 conversations in \d+ records/);
    await window.screenshot('delete room');
    await dialog().getByRole('button', { name: 'Delete', exact: true }).click();

    await told('Deleted the room of');
    await window.treeRows('Imported').waitFor({ state: 'detached' });
    await window.screenshot('room deleted');
    expect(filesHolding(editor.quipuHome, 'Hello from afar')).toEqual([]);
  });

  test('a folder without a room is offered the one that it had elsewhere', async () => {
    await window.reload();
    await window.notified('Was “project” at');
    await window.screenshot('former room');
    await window.answer('Was “project” at', 'Use Its Room...');
    await dialog().waitFor();
    await window.screenshot('use room');
    await dialog().getByRole('button', { name: 'Use Room', exact: true }).click();

    await window.treeRows('Mover').waitFor();
    await window.screenshot('room adopted');
    expect(listRooms(editor.quipuHome)).toMatchObject([{ folder: project, state: 'current' }]);
  });
});
