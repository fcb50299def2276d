import { beforeAll, expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Workbench } from '../support/editor/workbench';
import { installGh, linksAsked } from '../support/gh';
import { scriptedServer } from '../support/scripted-agent';

const HOUR = 60 * 60 * 1000;

const editor = useEditor(() => ({
  settings: {
    'quipu.agentServers': {
      ada: scriptedServer(editor.folder('ada')),
      bob: scriptedServer(editor.folder('bob')),
    },
  },
}));
const programs = editor.folder('programs');
// The editor takes its PATH from a login shell.
editor.folder('home', { '.profile': `export PATH="${programs}:$PATH"\n` });
let window: Workbench;

const linkTo = (number: number) => `https://git.test/acme/shop/pull/${number}`;
const ELSEWHERE = 'https://other.test/acme/shop/pull/9';
const titles = () => window.pickRows().locator('.label-name:visible').allInnerTexts();

function mergedAgo(hours: number) {
  return { state: 'MERGED', mergedAt: new Date(Date.now() - hours * HOUR).toISOString() };
}

async function claim(agent: string, ...links: string[]): Promise<void> {
  await window.newConversation(agent);
  await window.panel.send(...links.map((link) => `say Opened ${link}\\n\\n`), 'say Done.');
  await window.panel.reply('Done.');
  await window.panel.idle();
}

async function clickInRow(text: string, name: string): Promise<void> {
  await window.pickRows(text).hover();
  await window.pickRows(text).getByRole('button', { name }).click();
}

beforeAll(async () => {
  installGh(programs, { signedIn: [], pullRequests: {} });
  window = await editor.open(editor.folder('project'));
});

// Each test goes on from the one before.
test('signed out, the links are listed with one reason', async () => {
  await window.command('Quipu: Show Pull Requests');
  await window.pickRows('None yet.').waitFor();
  await window.pickInput.press('Escape');

  await claim('ada', linkTo(1), linkTo(2), linkTo(3));
  await claim('bob', linkTo(1), linkTo(4), ELSEWHERE);
  await window.command('Quipu: Show Pull Requests');
  await window.pickRows('other.test/acme/shop#9').waitFor();
  await window.pickRows(/not signed in to .*other\.test/).waitFor();
  expect(await window.pickRows('git.test/acme/shop#').count()).toBe(4);
  expect(linksAsked(programs)).toEqual([]);
});

test('signed in, each has its state, and one merged over a day ago goes', async () => {
  const pullRequests = {
    [linkTo(1)]: { title: 'Fix the $(bug) cart', statusCheckRollup: [{ conclusion: 'FAILURE' }] },
    [linkTo(2)]: { title: 'Add coupons', ...mergedAgo(23) },
    [linkTo(3)]: { title: 'Long gone', ...mergedAgo(25) },
    [linkTo(4)]: { title: 'Try a new layout', isDraft: true, mergeable: 'CONFLICTING' },
  };
  installGh(programs, { signedIn: ['git.test'], pullRequests });
  await window.page.locator('.quick-input-titlebar').getByLabel('Refresh').click();

  await expect
    .poll(async () => (await titles()).filter((title) => !title.includes(' · ')))
    .toEqual([
      'Fix the $(bug) cart',
      'other.test/acme/shop#9',
      'Try a new layout',
      'Add coupons',
      'No states: gh is offline or not signed in to other.test.',
    ]);
  const shared = await window.pickRows('cart').innerText();
  expect(shared).toContain('Open · Checks failing · Mergeable · ada, bob');
  expect(shared).toContain('Several agents');
  expect(await window.pickRows('layout').innerText()).toContain('Draft · Has conflicts · bob');
  expect(linksAsked(programs)).not.toContain(ELSEWHERE);

  for (const theme of ['light', 'high contrast', 'dark'] as const) {
    await window.useTheme(theme);
    await window.command('Quipu: Show Pull Requests');
    await window.pickRows('No states').waitFor();
    await window.screenshot(`pull requests ${theme}`);
  }
});

test('one can be searched for, copied, removed and opened', async () => {
  await window.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await window.pickInput.fill('Has conflicts');
  await window.pickRows('coupons').waitFor({ state: 'hidden' });
  await clickInRow('layout', 'Copy Link');
  await expect.poll(() => window.page.evaluate('navigator.clipboard.readText()')).toBe(linkTo(4));
  await clickInRow('layout', 'Remove from List');
  await window.pickRows('layout').waitFor({ state: 'hidden' });

  await window.pickInput.fill('coupons');
  await window.pick('Add coupons');
  // The editor asks before it opens a site that is new to it.
  const dialog = window.page.getByRole('dialog').filter({ hasText: linkTo(2) });
  await dialog.getByRole('button', { name: 'Cancel' }).click();
});

test('the list outlives the window, and what gh said does not', async () => {
  installGh(programs, { signedIn: [], pullRequests: {} });
  await window.reload();
  await window.command('Quipu: Show Pull Requests');
  await expect
    .poll(async () => (await titles()).filter((title) => title.includes('#')))
    .toEqual(['git.test/acme/shop#1', 'other.test/acme/shop#9', 'git.test/acme/shop#2']);
});
