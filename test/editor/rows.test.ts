import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import { WIDTHS, type Workbench } from '../support/editor/workbench';
import { ROOT } from '../support/sandbox';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state, '--controls') },
    'quipu.permissions': { allow: ['Bash(sh *)'] },
    'quipu.approvalNotifications': 'outOfSight',
  },
}));
const state = editor.folder('agent');
const folder = editor.folder('project', {
  'src/bill.js': 'one\ntwo\nthree\nfour\nfive\n',
  'notes.txt': 'old\n',
  'fail.sh': String.raw`printf '\033[31m<b>red</b>\033[0m\n' >&2; seq 30 >&2; exit 1`,
  'hold.sh': 'echo started; until [ -e "$1" ]; do sleep 0.1; done; echo finished',
});
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(folder);
  panel = window.panel;
  await window.newConversation();
  await window.setSideBarWidth(WIDTHS.wide);
});

beforeEach(() => window.newConversation());

test('code is labelled, copied, and coloured as the editor’s theme has it', async () => {
  const code = 'const tag = "<img src=x>"; // 1';
  await panel.send(`say Before.\\n\\n\`\`\`ts\\n${code}\\n\`\`\``);
  const keyword = panel.replies.locator('pre span', { hasText: 'const' });
  const colour = (): Promise<string> => keyword.evaluate((span) => span.style.color);

  await window.useTheme('light');
  await expect.poll(colour).toBe('rgb(0, 0, 255)');
  // Only the theme's own file has this colour: the stock theme for high contrast has another.
  await window.useTheme('high contrast');
  await expect.poll(colour).toBe('rgb(86, 156, 214)');
  await window.useTheme('dark');
  expect(await panel.replies.locator('.code-block').innerText()).toBe(`ts\n${code}`);

  await window.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await panel.button('Copy code').click();
  await expect.poll(clipboard).toBe(code);
  await panel.button('Copy reply').click();
  await expect.poll(clipboard).toBe(`Before.\n\n\`\`\`ts\n${code}\n\`\`\``);
});

test('a path opens at its line, and a missing one says so', async () => {
  await panel.send(
    'say See src/bill.js:2, `bill.js:3:4`, [these](src/bill.js#L4-L5) and gone.ts:1, ' +
      'not 12:30 or localhost:3000.',
  );
  await panel.idle();
  await panel.reply('localhost');
  expect(await panel.replies.locator('.markdown').getByRole('button').allInnerTexts()).toEqual([
    'src/bill.js:2',
    'bill.js:3:4',
    'these',
    'gone.ts:1',
  ]);

  await panel.button('src/bill.js:2').click();
  await cursorAt('Ln 2, Col 1');
  await panel.button('bill.js:3:4').press('Enter');
  await cursorAt('Ln 3, Col 4');
  await panel.button('these').click();
  await cursorAt('Ln 5, Col 5 (9 selected)');
  await panel.button('gone.ts:1').click();
  await panel.frame.getByText('Cannot open gone.ts: there is no such file in project.').waitFor();
});

test('hostile text stays text in every row, and no image is fetched', async () => {
  const requests: string[] = [];
  const tracker = createServer((request, response) => {
    requests.push(request.url ?? '');
    response.end();
  });
  await once(tracker.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void tracker.close());
  const origin = `http://127.0.0.1:${(tracker.address() as AddressInfo).port}`;
  const hostile = [
    `Look <script>document.title = "hacked"</script> <img src="${origin}/a.png">`,
    `![pixel](${origin}/b.png) [quit](command:workbench.action.quit) [js](javascript:alert(1))`,
    '[open](vscode://file/etc/hosts) [share](file://server/share/a.ts) <command:quipu.stop>',
  ].join(' ');

  await panel.send(...['think', 'plan', 'quote', 'say'].map((step) => `${step} ${hostile}`));
  await attribution().waitFor();
  await panel.button('Thought').click();
  await panel.frame.locator('.thought .markdown').waitFor();

  const log = panel.frame.getByRole('log');
  expect(await log.locator('script, img, .file-link').count()).toBe(0);
  expect(await log.locator('a').allInnerTexts()).toEqual(['Image: pixel', 'Image: pixel']);
  expect(await panel.replies.innerText()).toContain('<script>document.title = "hacked"</script>');
  expect(await panel.card('Plan').innerText()).toContain(hostile);
  const relayed = panel.frame.getByRole('article', { name: 'Relayed by the agent' });
  expect(await relayed.innerText()).toBe(`Relayed by the agent\n${hostile}`);
  expect(await panel.messages.count()).toBe(1);

  await fetch(`${origin}/reachable`);
  expect(requests).toEqual(['/reachable']);
});

test('an edit opens in the diff editor from its prompt, then collapses to its header', async () => {
  await panel.send('write notes.txt new');
  await panel.prompts.getByRole('button', { name: 'Open diff' }).click();
  const sides = window.page.locator('.monaco-diff-editor .editor .lines-content > .view-lines');
  await expect.poll(async () => (await sides.allInnerTexts()).join()).toMatch(/old[^]*new/);
  await sides.last().click();
  await window.page.keyboard.type('x');
  await window.page.getByText('Cannot edit in read-only editor').first().waitFor();

  await panel.button('Allow').click();
  await attribution().waitFor();
  expect(await panel.tools.innerText()).toMatch(
    /^Edit\s+notes.txt\s+modified notes.txt\s+\+1 −1\s+Allowed by you in the panel$/,
  );
  await panel.button('notes.txt').click();
  await window.tabs(/^notes.txt$/).waitFor();

  await panel.button('Edit notes.txt: Completed').press('Enter');
  expect(await panel.tools.locator('del, ins').allInnerTexts()).toEqual(['old', 'new']);
  expect(await panel.tools.innerText()).toContain('Rule');
});

test('running and failed calls stay open, with their output clipped and plain', async () => {
  await panel.send('run sh hold.sh go', 'run sh fail.sh');
  expect(await panel.button('Bash sh hold.sh go: Running').getAttribute('aria-expanded')).toBe(
    'true',
  );
  editor.folder('project', { go: '' });
  await attribution().waitFor();
  const held = panel.button('Bash sh hold.sh go: Completed');
  expect(await held.getAttribute('aria-expanded')).toBe('false');
  expect(await panel.tools.first().innerText()).not.toContain('finished');

  const output = panel.tools.last().locator('.printed pre');
  expect(await output.innerText()).toMatch(/^21\n[^]*\n30$/);
  await panel.button('Show all 32 lines').click();
  expect(await output.innerText()).toMatch(/\n<b>red<\/b>\n1\n[^]*\n30$/);
  await panel.button('Bash sh fail.sh: Failed').click();
  await output.waitFor({ state: 'detached' });
});

test('the plan is one checklist, and a thought closes once it is over', async () => {
  await panel.send('plan Draft', 'plan Read,Write', 'think Hm, let me see.', 'wait');
  await panel.frame.locator('.thought').getByText('Hm, let me see.').waitFor();
  await expect.poll(() => panel.card('Plan').innerText()).toMatch(/^Plan\s+◐\s+Read\s+○\s+Write$/);
  await panel.button('Stop').click();
  await expect.poll(() => panel.frame.locator('.thought').innerText()).toBe('Thought');
});

test('the attribution line counts calls and answers, and links back', async () => {
  await panel.send('run touch yes', 'run touch no', 'read notes.txt', 'markdown 30');
  await panel.button('Allow').click();
  await panel.prompts.filter({ hasText: 'touch no' }).waitFor();
  await panel.button('Deny').click();
  expect(await attribution().innerText()).toMatch(
    /^For your message · \d+:\d\d.* · 3 tools · 1 allowed by you in the panel · 1 denied by you/,
  );

  const targets = {
    'your message': panel.messages,
    '3 tools': panel.tools.filter({ hasText: 'touch yes' }),
    '1 denied by you in the panel': panel.tools.filter({ hasText: 'touch no' }),
  };
  for (const [link, target] of Object.entries(targets)) {
    await panel.button(link).click();
    await expect.poll(() => isInView(target)).toBe(true);
    await panel.button('Latest').click();
    await expect.poll(() => isInView(attribution())).toBe(true);
  }
});

test('a shell command streams, can be cancelled or kept back, and goes with a message', async () => {
  const cards = panel.frame.getByRole('group', { name: 'Shell command' });
  await panel.send('!sh hold.sh never');
  await cards.filter({ hasText: /started\s*Running/ }).waitFor();
  await cards.getByRole('button', { name: 'Cancel' }).click();
  await cards.filter({ hasText: /Cancelled\s*Not sent/ }).waitFor();

  await panel.send('!echo private');
  await panel.button('Don’t send').click();
  await cards.filter({ hasText: /Exit code 0\s*Not sent/ }).waitFor();

  await panel.send('!sh fail.sh');
  await cards.filter({ hasText: /30\s*Exit code 1\s*Goes with your next message/ }).waitFor();
  await panel.send('say Seen.');
  await panel.reply('Seen.');
  expect(await cards.last().innerText()).toContain('Sent to the agent');
  const prompt = promptsSeen(state).at(-1)?.blocks.join('\n');
  expect(prompt).toContain('sh fail.sh');
  expect(prompt).not.toContain('private');
});

test('a question is a form that waits for the keyboard, checks its fields and answers', async () => {
  await panel.send('question');
  const form = panel.card('Question from the agent');
  const field = (name: string): Locator => form.getByRole('textbox', { name });
  await form.waitFor();
  expect(await isFocused(panel.composer)).toBe(true);

  await field('Workers').fill('2.5');
  await field('Ratio').fill('half');
  await panel.button('Submit').click();
  expect(await form.locator('.fault').allInnerTexts()).toEqual([
    'Name needs an answer.',
    'Workers must be a whole number.',
    'Ratio must be a number.',
  ]);
  expect(await isFocused(field('Name'))).toBe(true);
  expect(await window.reviewLooks('question')).toEqual([]);

  await field('Name').fill('<b>請求</b>');
  await field('Workers').fill('3');
  await field('Ratio').fill('0.5');
  await field('Name').dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await form.getByRole('checkbox', { name: 'Strict' }).uncheck();
  await form.getByRole('radio', { name: 'JavaScript' }).check();
  await form.getByRole('checkbox', { name: 'docs' }).check();
  await field('Name').press('Enter');
  await attribution().waitFor();
  expect(JSON.parse(await panel.replies.innerText()).content).toEqual({
    name: '<b>請求</b>',
    workers: 3,
    ratio: 0.5,
    strict: false,
    language: 'js',
    extras: ['docs'],
  });
  const settled = panel.frame.getByRole('group', { name: 'Settled question' });
  expect(await settled.innerText()).toMatch(/Strict: No\s+Language: JavaScript\s+Extras: docs/);

  await panel.send('question');
  await panel.button('Decline').click();
  await panel.reply('decline');
  expect(await settled.last().innerText()).toContain('Declined by you');
});

test('a message’s attachments open their file or a preview', async () => {
  await window.openFile('bill.js');
  await window.command('Select All');
  await window.command('Quipu: Add Selection to Conversation');
  await panel.frame.getByRole('button', { name: /^Remove .*bill/ }).waitFor();
  await paste('icon.png', 'image/png', readFileSync(path.join(ROOT, 'media', 'icon.png')));
  await paste('log.txt', 'text/plain', Buffer.from('<i>pasted</i>'));
  await panel.send('say Got them.');
  await attribution().waitFor();

  const thumbnail = panel.messages.locator('img');
  await expect.poll(() => thumbnail.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await panel.messages.getByRole('button', { name: 'log.txt' }).click();
  expect(await panel.messages.locator('pre').innerText()).toBe('<i>pasted</i>');
  await window.command('View: Close All Editors');
  await panel.messages.getByRole('button', { name: /^src.bill.js:1-/ }).click();
  await cursorAt('selected');
  await window.screenshot('attachments');
});

test('the rows pass axe-core and fit, in each theme and at each width', async () => {
  await window.page.setViewportSize({ width: 1280, height: 1500 });
  await panel.send('!echo hello');
  await panel.button('Don’t send').waitFor();
  await panel.send(
    'plan Read,Fix',
    'write notes.txt newer',
    'run cat .env',
    'say Fixed `src/bill.js:2`, see [docs](https://example.com).\\n\\n- [x] done\\n\\n' +
      '```js\\nexport function share(total) {\\n  return total / 3; // evenly\\n}\\n```',
  );
  await panel.button('Allow').click();
  await panel.button('Edit notes.txt: Completed').click();
  await panel.replies.locator('pre span').first().waitFor();

  expect(await window.reviewLooks('rows')).toEqual([]);
  await window.setSideBarWidth(WIDTHS.narrow);
  await expect.poll(() => panel.scroller.evaluate((box) => box.clientWidth)).toBeLessThan(270);
  expect(await panel.scroller.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

function attribution(): Locator {
  return panel.frame.getByRole('group', { name: 'Attribution' });
}

function clipboard(): Promise<string> {
  return window.page.evaluate('navigator.clipboard.readText()');
}

async function cursorAt(text: string): Promise<void> {
  await window.page.locator('.statusbar-item', { hasText: text }).waitFor();
}

function isFocused(element: Locator): Promise<boolean> {
  return element.evaluate((each) => each === each.ownerDocument.activeElement);
}

async function isInView(element: Locator): Promise<boolean> {
  const [box, view] = await Promise.all([element.boundingBox(), panel.scroller.boundingBox()]);
  return box !== null && view !== null && box.y >= view.y - 1 && box.y < view.y + view.height;
}

async function paste(name: string, type: string, bytes: Buffer): Promise<void> {
  await panel.composer.evaluate(
    (field, file) => {
      const { DataTransfer, File, ClipboardEvent } = field.ownerDocument.defaultView;
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(file.bytes)], file.name, file));
      field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    },
    { name, type, bytes: [...bytes] },
  );
  await panel.frame.getByRole('button', { name: `Remove ${name}` }).waitFor();
}
