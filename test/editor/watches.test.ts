import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { scriptedServer } from '../support/scripted-agent';

const COMMAND = 'echo $$ > pid; exec tail -n +1 -f app.log';

const editor = useEditor(() => ({ settings }));
const settings = {
  'quipu.defaultAgentType': 'scripted',
  'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent'), '--tools') },
};
const folder = editor.folder('project', { 'app.log': '' });
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(folder);
  panel = window.panel;
  await window.newConversation();
});

function choose(name: RegExp) {
  return window.page.getByRole('option', { name }).click();
}

async function answer(question: string, text: string) {
  await window.page.locator('.quick-input-message', { hasText: question }).waitFor();
  await window.pickInput.fill(text);
  await window.pickInput.press('Enter');
}

test('an agent’s watch is approved, fires twice on the same line, and is cancelled', async () => {
  const order = { name: 'errors', command: COMMAND, pattern: 'ERROR', prompt: 'say On it.' };
  await panel.send(`tool watch ${JSON.stringify(order)}`);
  const request = panel.card('Run this command?');
  await request.getByText('Keeps running as a watch, for up to 1 hour').waitFor();
  expect(await request.innerText()).toContain(COMMAND);
  await window.screenshot('watch request');
  await request.getByRole('button', { name: 'Allow', exact: true }).click();
  await panel.card('Watches').getByText('0 of 20 fires').waitFor();

  const fired = panel.frame.getByRole('article', { name: 'From Watch "errors"' });
  for (const count of [1, 2]) {
    appendFileSync(path.join(folder, 'app.log'), 'all is well\nERROR <b>disk full</b>\n');
    await expect.poll(() => panel.replies.filter({ hasText: 'On it.' }).count()).toBe(count);
  }
  expect(await fired.filter({ hasText: 'ERROR <b>disk full</b>' }).count()).toBe(2);
  await panel
    .card('Watches')
    .getByRole('button', { name: /2 of 20 fires/ })
    .click();
  await panel.card('Watches').getByText('Armed by the agent').waitFor();
  await window.clearNotifications();
  expect(await window.reviewLooks('watch')).toEqual([]);

  await panel.button('Cancel the watch errors').press('Enter');
  await panel.frame.getByText('has ended: it was cancelled.').waitFor();
  await panel.card('Watches').waitFor({ state: 'detached' });
  await panel.caretFor('scripted');
  const pid = Number(readFileSync(path.join(folder, 'pid'), 'utf8'));
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('the owner mends a refused watch, arms it, and cancels it in the room’s list', async () => {
  await window.command('Quipu: Add Watch...');
  await answer('The command to watch', 'cat .env');
  await choose(/^A change/);
  await answer('What should the agent do', 'say Changed.');
  await choose(/^Repeat, No/);
  await answer('Run it again after', '2m');
  await choose(/Arm the Watch/);
  await window.page.getByRole('option', { name: 'Read(.env) is forbidden' }).waitFor();
  await window.screenshot('watch refused');
  await choose(/^Command, cat/);
  await answer('The command to watch', 'cat app.log');
  await choose(/Arm the Watch/);
  await panel.reply('Changed.');

  const count = window.page.getByRole('button', { name: 'Quipu: 1 watch' });
  await count.click();
  const row = window.page.getByRole('option', { name: 'run every 2 minutes' });
  await row.hover();
  expect(await row.innerText()).toContain('cat app.log · fires when the output changes');
  await window.screenshot('watch list');
  await row.getByRole('button', { name: 'Cancel Watch' }).click();
  await window.page.getByRole('option', { name: 'No watch is armed' }).waitFor();
  await count.waitFor({ state: 'hidden' });
});
