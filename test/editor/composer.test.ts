import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import { PATIENCE, WIDTHS, type Workbench } from '../support/editor/workbench';
import { ROOT } from '../support/sandbox';
import { promptsSeen, scriptedServer, type SeenPrompt } from '../support/scripted-agent';

const PICTURE = readFileSync(path.join(ROOT, 'media/icon.png'));

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': {
      scripted: scriptedServer(state, '--controls'),
      plain: scriptedServer(editor.folder('plain agent')),
    },
    'search.exclude': { '**/generated': true },
    'files.autoSave': 'off',
  },
}));
const state = editor.folder('agent');
const project = editor.folder('project', {
  '.gitignore': 'out/\n',
  'broken.json': '{\n  "a": 1\n  "b": 2\n}\n',
  'notes.txt': 'one\ntwo\nthree\n',
  'generated/invoice-total.ts': '',
  'out/invoice-total.js': '',
  'src/billing/invoice-total.ts': 'export {};\n',
});
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(project);
  panel = window.panel;
  await window.newConversation();
});

describe('the message box', () => {
  test('typing starts the agent, and an input method keeps its Enter', async () => {
    await panel.button('Model: Small').waitFor();
    await window.command('Quipu: End Agent Process');
    await panel.button('Model: Small').waitFor({ state: 'hidden' });
    await panel.composer.fill('にほん');
    await panel.button('Model: Small').waitFor();
    await panel.composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await panel.composer.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    expect(await panel.composer.inputValue()).toBe('にほん');
    expect(promptsSeen(state)).toEqual([]);
  });

  test('it grows with the draft, and has nothing to scroll until it is full', async () => {
    const measure = async (lines: number) => {
      await panel.composer.fill(Array(lines).fill('line').join('\n'));
      return panel.composer.evaluate((box) => ({
        height: box.clientHeight,
        hidden: box.scrollHeight - box.clientHeight,
      }));
    };
    const [short, tall, full] = [await measure(1), await measure(6), await measure(60)];
    expect([short.hidden, tall.hidden]).toEqual([0, 0]);
    expect(tall.height).toBeGreaterThan(short.height * 2);
    expect(full.height + full.hidden).toBeLessThanOrEqual(tall.height * 10);
  });

  test('"/" completes a command of the agent, and Undo takes that back', async () => {
    await type('/');
    await expect.poll(() => options().count(), PATIENCE).toBe(3);
    await panel.composer.press('ArrowUp');
    await panel.composer.press('Tab');
    await holds('/review ');
    await panel.composer.press('ControlOrMeta+Z');
    await holds('/');

    await type('/comp');
    await panel.composer.press('Enter');
    await holds('/compact ');
    expect((await send()).blocks[0]?.trim()).toBe('/compact');
  });

  test('"!" runs a command, whose result goes with the next message', async () => {
    const hint = panel.frame.getByText('Shell command.');
    await panel.composer.fill('!');
    await hint.waitFor();
    await panel.composer.press('Enter');
    expect(await panel.composer.inputValue()).toBe('!');

    await panel.composer.fill('!echo $((6 * 7))');
    await window.screenshot('composer command');
    await panel.composer.press('Enter');
    await panel.frame.getByText('42', { exact: true }).waitFor();
    await panel.frame.getByText(/goes with your next message/i).waitFor();

    await panel.composer.fill(' !not a command');
    expect(await hint.count()).toBe(0);
    const { blocks } = await send();
    expect(blocks[0]).toContain('!not a command');
    expect(blocks.join('\n')).toMatch(/ran this command[^]*\n42\n/);
  });
});

describe('the control bar', () => {
  test('the pickers set the agent, by keyboard or mouse, and open at one width', async () => {
    const list = panel.frame.getByRole('listbox', { name: 'Model' });
    await window.setSideBarWidth(WIDTHS.narrow);
    await panel.button('Mode: Ask').press('Enter');
    await window.page.keyboard.press('ArrowDown');
    await window.page.keyboard.press('Enter');
    await panel.button('Mode: Plan').waitFor();

    await panel.button('Model: Small').click();
    const before = await list.boundingBox();
    await options('Extraordinarily').click();
    await panel.frame.getByRole('button', { name: 'Model: Extraordinarily' }).click();
    expect((await list.boundingBox())?.width).toBe(before?.width);
    expect(await list.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);
    expect(await panel.violations()).toEqual([]);
    await window.screenshot('composer picker');
    await options('Retired').click();
    await alert('That model is retired').waitFor();

    await panel.button('Effort: Medium').click();
    await options('High').click();
    await panel.button('Effort: High').waitFor();
    await panel.send('settings');
    await panel.reply('mode=plan model=long effort=high');
  });

  test('the meter shows the context and the cost once they are reported', async () => {
    const meter = panel.frame.getByRole('meter', { name: 'Context used' });
    expect(await meter.count()).toBe(0);
    await panel.send('usage 50000 200000 1.5');
    expect(await meter.getAttribute('aria-valuetext')).toBe('25%, 50,000 of 200,000 tokens');
    await panel.frame.getByText('$1.50').waitFor();
    await panel.idle();
  });
});

describe('the queue', () => {
  const queue = (): Locator => panel.frame.getByRole('region', { name: 'Queue', exact: true });
  const field = (): Locator => queue().getByRole('textbox');

  test('a request holds it, and its messages can be edited and dropped', async () => {
    const before = promptsSeen(state).length;
    await panel.send('run touch held');
    await panel.prompts.waitFor();
    await panel.send('say Unwanted.');
    await panel.send('say Frist.');
    await queue().getByText('2 queued, held until you answer').waitFor();

    await paste({ 'logo.png': PICTURE, 'trace.log': Buffer.from('at main') });
    await panel.composer.fill('A draft that waits');
    expect(await window.reviewLooks('composer')).toEqual([]);
    await panel.button('Remove logo.png').click();
    await panel.button('Remove trace.log').click();

    await panel.button('Drop queued message').first().click();
    await queue().getByText('1 queued').waitFor();
    await panel.button('Edit queued message').click();
    await field().fill('say First.');
    await window.screenshot('composer queue editor');
    await field().press('Enter');
    await queue().getByText('say First.').waitFor();
    await panel.prompts.getByRole('button', { name: 'Allow', exact: true }).click();
    await panel.reply('First.');
    const texts = promptsSeen(state).map(({ blocks }) => blocks[0]);
    expect(texts.slice(before)).toEqual(['run touch held', 'say First.']);
    await panel.idle();
  });

  test('an edit that comes too late goes back into the message box', async () => {
    await panel.send('wait');
    await panel.button('Stop').waitFor();
    await panel.send('say Original.');
    await panel.button('Edit queued message').click();
    await window.page.keyboard.type(' And more.');
    await panel.button('Stop').click();
    await panel.reply('Original.');
    await holds('say Original. And more.');
    await alert('Your text is in the message box').waitFor();
    await panel.idle();
  });
});

describe('attachments', () => {
  test('"@" finds files and folders, but not ignored or excluded ones', async () => {
    await type('say See @invtot');
    await expect
      .poll(() => options().allTextContents(), PATIENCE)
      .toEqual(['invoice-total.ts src/billing']);
    await panel.composer.press('Enter');
    await holds('say See src/billing/invoice-total.ts ');
    await panel.composer.pressSequentially('in @billing/');
    await options(/^billing/).click();
    await panel.composer.pressSequentially('@notes');
    await options('notes.txt').waitFor();
    await panel.composer.press('Escape');
    await options().first().waitFor({ state: 'hidden' });

    const { content, blocks } = await send();
    const uri = pathToFileURL(path.join(project, 'src/billing/invoice-total.ts')).href;
    expect(content).toContainEqual(expect.objectContaining({ type: 'resource_link', uri }));
    expect(blocks).toContain(`The user mentions the folder ${path.join(project, 'src/billing')}`);
    expect(blocks[0]).toMatch(/@notes$/);
  });

  test('pasted files are attached, or refused with the reason', async () => {
    await paste({
      'logo.png': PICTURE,
      'trace.log': Buffer.from('at main'),
      'huge.png': Buffer.concat([PICTURE, Buffer.alloc(4_000_000)]),
      'tool.exe': Buffer.from([0x4d, 0x5a, 0, 0]),
    });
    await alert(/huge.png is larger than.*tool.exe is neither/).waitFor();
    expect(await chips().allInnerTexts()).toEqual(['logo.png', 'trace.log']);
    await expect
      .poll(
        () =>
          chips()
            .locator('img')
            .evaluate((image) => image.naturalWidth),
        PATIENCE,
      )
      .toBeGreaterThan(0);

    await panel.composer.fill('say Look.');
    const { content, blocks } = await send();
    const data = PICTURE.toString('base64');
    expect(content).toContainEqual({ type: 'image', mimeType: 'image/png', data });
    expect(blocks).toContain('The user attached trace.log:\n```\nat main\n```');
  });

  test('files are dropped from the explorer, or added from its menu', async () => {
    const uris = ['src', 'gone.txt'].map((name) => `vscode-remote://host${project}/${name}`);
    await panel.composer.evaluate((box, list) => {
      const { DataTransfer, DragEvent } = box.ownerDocument.defaultView;
      const dataTransfer = new DataTransfer();
      dataTransfer.setData('text/uri-list', list);
      box.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, uris.join('\r\n'));
    await alert('gone.txt does not exist').waitFor();

    await window.command('File: Focus on Files Explorer');
    await window.page.getByRole('treeitem', { name: 'notes.txt' }).click({ button: 'right' });
    await window.page.getByRole('menuitem', { name: 'Add to Conversation' }).hover();
    await window.page.keyboard.press('Enter');
    await expect.poll(() => chips().allInnerTexts(), PATIENCE).toEqual(['src/', 'notes.txt']);
    await panel.button('Remove src/').click();
    await panel.button('Remove notes.txt').click();
  });

  test('a selection goes with its lines and its unsaved text', async () => {
    const { keyboard } = window.page;
    await window.openFile('notes.txt');
    await window.page.locator('.editor-instance .view-line', { hasText: 'two' }).click();
    await keyboard.type('!');
    for (const key of ['Home', 'Shift+ArrowDown', 'Shift+ArrowDown']) {
      await keyboard.press(key);
    }
    await window.command('Quipu: Add Selection to Conversation');
    await chips().getByText('notes.txt:2-3').waitFor();
    await panel.composer.fill('say Selected.');
    expect((await send()).blocks).toContain(
      `The user selected lines 2-3 of ${path.join(project, 'notes.txt')}:\n\`\`\`\ntwo!\nthree\n\`\`\``,
    );
    await window.command('File: Revert File');
  });

  test('a quick fix sends a problem with its code, and leaves the draft alone', async () => {
    await panel.composer.fill('My own words');
    await window.openFile('broken.json');
    await window.page.locator('.squiggly-error').waitFor({ state: 'attached' });
    await window.command('Go to Next Problem (Error, Warning, Info)');
    const { blocks } = await received(async () => {
      await window.command('Quick Fix...');
      await window.page.locator('.action-widget').getByText('Fix with Quipu').waitFor();
      await window.page.keyboard.press('Enter');
    });
    expect(blocks[0]).toBe('Fix the problem at broken.json:3.');
    expect(blocks[1]).toContain('broken.json:3:3: error: Expected comma');
    expect(blocks[2]).toContain('"a": 1\n  "b": 2');
    expect(await panel.composer.inputValue()).toBe('My own words');
  });

  test('"@" lists open editors first, then the problems', async () => {
    await type('say Problems. @');
    await options('Problems').waitFor();
    expect((await options().allTextContents()).slice(0, 3).map((text) => text.trim())).toEqual([
      'broken.json',
      'notes.txt',
      'Problems 1 in project',
    ]);
    expect(await panel.violations()).toEqual([]);
    await window.screenshot('composer mentions');
    await options('Problems').click();
    await holds('say Problems. ');
    expect((await send()).blocks[1]).toContain('broken.json:3:3: error: Expected comma');
  });

  test('a draft is the same in two panels, and outlives a reload', async () => {
    await window.command('View: Close All Editors');
    await panel.composer.fill('From the side');
    await window.command('Quipu: Open in Editor to the Side');
    const tab = await window.panelInTab('/compact');
    await holds('From the side', tab);
    await tab.composer.fill('From the tab');
    await holds('From the tab');
    await paste({ 'logo.png': PICTURE });
    await tab.button('Remove logo.png').waitFor();

    await window.command('View: Close All Editors');
    await window.reload();
    await holds('From the tab');
    expect(await chips().allInnerTexts()).toEqual(['logo.png']);
  });

  test('an agent that takes no images says so, and the draft stays', async () => {
    await window.newConversation('plain');
    await panel.send('say Ready.');
    await panel.reply('Ready.');
    await paste({ 'logo.png': PICTURE });
    await alert('takes no images').waitFor();
    expect(await chips().count()).toBe(0);

    // Of a stopped agent, nobody knows yet.
    await window.command('Quipu: End Agent Process');
    await vi.waitFor(async () => {
      await paste({ 'logo.png': PICTURE });
      expect(await chips().count()).toBe(1);
    }, PATIENCE);
    await panel.composer.fill('say Look.');
    await vi.waitFor(async () => {
      await paste({ 'logo.png': PICTURE });
      expect(await alert('takes no images').count()).toBe(1);
    }, PATIENCE);
    await panel.composer.press('Enter');
    await alert('Remove them to send the message').waitFor();
    expect(await panel.composer.inputValue()).toBe('say Look.');
  });
});

function options(text: string | RegExp = ''): Locator {
  return panel.frame.getByRole('option').filter({ hasText: text });
}

function chips(): Locator {
  return panel.frame.getByRole('list', { name: 'Attached to the draft' }).getByRole('listitem');
}

function alert(text: string | RegExp): Locator {
  return panel.frame.getByRole('alert').filter({ hasText: text });
}

async function type(text: string): Promise<void> {
  await panel.composer.clear();
  await panel.composer.pressSequentially(text);
}

async function holds(text: string, where = panel): Promise<void> {
  await vi.waitFor(async () => expect(await where.composer.inputValue()).toBe(text), PATIENCE);
}

/** Sends the draft, and answers with what the agent got. */
function send(): Promise<SeenPrompt> {
  return received(() => panel.composer.press('Enter'));
}

async function received(act: () => Promise<void>): Promise<SeenPrompt> {
  const before = promptsSeen(state).length;
  await act();
  const prompt = await vi.waitUntil(() => promptsSeen(state)[before], PATIENCE);
  await panel.idle();
  return prompt;
}

/** No browser lets a script put files on the clipboard, so this gives the event that follows. */
async function paste(files: Record<string, Buffer>): Promise<void> {
  const encoded = Object.entries(files).map(([name, bytes]) => ({
    name,
    data: bytes.toString('base64'),
  }));
  await panel.composer.evaluate((box, all) => {
    const { ClipboardEvent, DataTransfer } = box.ownerDocument.defaultView;
    const clipboardData = new DataTransfer();
    for (const { name, data } of all) {
      const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
      clipboardData.items.add(new File([bytes], name));
    }
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, encoded);
}
