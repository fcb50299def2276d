import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { agentPids, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state) },
  },
}));
const state = editor.folder('agent');
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(editor.folder('project', { 'notes.txt': 'one\ntwo\n' }));
  panel = window.panel;
});

beforeEach(() => window.newConversation());

test('Enter sends, unless it comes with Shift or from an input method', async () => {
  await panel.composer.fill('first');
  await panel.composer.press('Shift+Enter');
  await panel.composer.pressSequentially('second');
  await panel.composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  expect(await panel.composer.inputValue()).toBe('first\nsecond');
  expect(await window.reviewLooks('new conversation')).toEqual([]);

  await panel.composer.press('Enter');
  await panel.reply('You said: second');
  expect(await panel.messages.allInnerTexts()).toEqual(['first\nsecond']);
  expect(await panel.composer.inputValue()).toBe('');
});

test('Stop ends the turn, and a queued message goes next', async () => {
  await panel.send('think Where to begin?', 'wait');
  await panel.frame.getByText('Where to begin?', { exact: true }).waitFor();
  await panel.send('say Next.');
  await panel.frame.getByText('say Next.').waitFor();
  expect(await panel.messages.count()).toBe(1);
  expect(await panel.scroller.getByRole('status').innerText()).toContain('Working');
  await window.screenshot('working');

  await panel.button('Stop').click();
  await panel.reply('Next.');
  expect(await panel.endings('Stopped').count()).toBe(1);
  expect(await panel.messages.count()).toBe(2);
});

test('a failed turn shows its cause, and Retry sends it again', async () => {
  await panel.send('fail The model is overloaded.');
  expect(await panel.endings('Failed').innerText()).toContain('The model is overloaded.');
  await panel.button('Retry').click();
  await expect.poll(() => panel.endings('Failed').count()).toBe(2);
  expect(await window.reviewLooks('failed turn')).toEqual([]);
});

test('hostile Markdown stays text', async () => {
  const pieces = [
    '<script>document.title = "hacked"</script>',
    '<img src="http://127.0.0.1/a.png" onerror="alert(1)">',
    '![pixel](http://127.0.0.1/b.png)',
    '[quit](command:workbench.action.quit) [js](javascript:alert(1)) [file](file:///etc/hosts)',
    '[docs](https://example.com/) [mail](mailto:a@example.com) [near](../x) The end.',
  ];
  await panel.send(`say ${pieces.join('\\n\\n')}`);
  await panel.reply('The end.');

  expect(await panel.replies.locator('script, img').count()).toBe(0);
  expect(await panel.replies.innerText()).toContain(pieces[0]);
  const links = await panel.replies.getByRole('link').allInnerTexts();
  expect(links).toEqual(['Image: pixel', 'docs', 'mail']);
});

test('only the end of a reply of megabytes is in the page, and the panel goes on', async () => {
  await panel.send('huge 2');
  await panel.reply('xxxx');
  await panel.send('say Still here.');
  await panel.reply('Still here.');
  expect((await panel.text()).length).toBeLessThan(50_000);
});

test('the list switches conversations, each with its draft', async () => {
  await panel.send('A long one', 'many 240');
  await panel.reply('Answer 120');
  await panel.composer.fill('unsent');
  await window.newConversation();
  expect(await panel.composer.inputValue()).toBe('');

  await window.clickInTree(window.treeRows('A long one'));
  await panel.reply('Answer 120');
  expect(await panel.composer.inputValue()).toBe('unsent');
});

test('a row takes a click while it is being redrawn', async () => {
  const signal = path.join(state, 'go-on');
  await panel.send('say Working.', `until ${signal}`, 'say Finished.');
  await panel.reply('Working.');
  await window.clickInTree(window.treeRows('A long one'));
  await panel.reply('Answer 120');

  // The turn ends while the page is held up, so the click is on a row that the host has replaced.
  writeFileSync(signal, '');
  await window.treeRows().evaluateAll((rows: HTMLElement[]) => {
    const end = performance.now() + 2000;
    while (performance.now() < end) {
      // Nothing else may run.
    }
    rows.find((row) => row.ariaLabel?.startsWith('scripted,'))?.click();
  });

  await panel.reply('Finished.');
  expect(await panel.replies.filter({ hasText: 'Answer 120' }).count()).toBe(0);
});

test('End Agent Process ends the process, and the next message starts another', async () => {
  await panel.send('say Before.');
  await panel.reply('Before.');
  const latest = agentPids(state).slice(-1);
  expect(latest.map(isAlive)).toEqual([true]);
  await window.command('Quipu: End Agent Process');
  await expect.poll(() => latest.map(isAlive)).toEqual([false]);

  await panel.send('say After.');
  await panel.reply('After.');
  expect(await panel.replies.allInnerTexts()).toEqual(['Before.', 'After.']);
});

// Only Linux can limit the file sizes of a process that is already running.
describe.runIf(process.platform === 'linux')('while the disk takes nothing', () => {
  function limitFiles(bytes: string): void {
    for (const pid of editor.server.extensionHosts()) {
      execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
    }
  }

  test('a message comes back', async () => {
    await panel.send('say Saved.');
    await panel.reply('Saved.');
    await panel.idle();

    limitFiles('0');
    await panel.send('say Saved at last.');
    expect(await panel.frame.getByRole('alert').first().innerText()).toContain('EFBIG');
    await expect.poll(() => panel.composer.inputValue()).toBe('say Saved at last.');
    await window.screenshot('cannot save');

    limitFiles('unlimited');
    await panel.composer.press('Enter');
    await panel.reply('Saved at last.');
    expect(await panel.messages.count()).toBe(2);
    await expect.poll(() => panel.frame.getByRole('alert').count()).toBe(0);
  });

  test('a reply is shown, and is saved later', async () => {
    const signal = path.join(state, 'disk-is-full');
    await panel.send('plan Wait', `until ${signal}`, 'say Ahead of the disk.');
    await panel.card('Plan').waitFor();

    limitFiles('0');
    writeFileSync(signal, '');
    expect(await panel.previews.innerText()).toBe('Ahead of the disk.');
    expect(await panel.replies.count()).toBe(0);

    limitFiles('unlimited');
    await panel.reply('Ahead of the disk.');
    expect(await panel.previews.count()).toBe(0);
  });
});

test('thoughts, plans, replies and calls keep their order, also when narrow', async () => {
  await panel.send(
    'think Look first.',
    'plan Read the notes,Count them',
    'read notes.txt',
    'say ## Notes\\nThere are **two** in `notes.txt`:\\n\\n| Line | Text |\\n|-|-|\\n| 1 | one |',
    'sneak wc -l notes.txt',
    'say ```js\\nconst notes = 2;\\n```',
    'write notes.txt one',
  );
  await panel.prompts.waitFor();
  // The agent does not wait for the audit of a call that it never asked about.
  await panel.frame.getByRole('log').getByText('Ran without passing the gate').waitFor();

  const rows = await panel.frame.getByRole('log').locator('.item').allInnerTexts();
  expect(rows.slice(1)).toEqual(
    [
      /^Thought/,
      /^Plan.*Read the notes.*Count them/s,
      /^Read\s+notes.txt/,
      /^Notes\s+There are two in notes.txt/,
      /wc -l notes.txt\s+Ran without passing the gate/,
      /^js\s+const notes = 2;/,
      /^Make this edit\?\s+notes.txt\s+\+0\s+−1/,
      /Waiting for you/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  await window.screenshot('rows dark');
  await window.useTheme('light');
  await window.setSideBarWidth(220);
  await window.screenshot('rows light narrow');
  expect(await panel.scroller.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});
