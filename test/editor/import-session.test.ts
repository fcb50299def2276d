import { beforeAll, describe, expect, test } from 'vitest';
import { isAlive } from '../support/alive';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { agentSaid, called, givePast, userSaid } from '../support/past-sessions';
import { until } from '../support/room';
import { agentPids, promptsSeen, scriptedServer } from '../support/scripted-agent';

const DAY = 24 * 60 * 60_000;

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'keeper',
    'quipu.agentServers': {
      keeper: scriptedServer(editor.folder('keeper'), '--lists'),
      plain: scriptedServer(editor.folder('plain')),
      locked: scriptedServer(editor.folder('locked'), '--lists', '--signed-out'),
      slow: scriptedServer(editor.folder('slow'), '--slow-start'),
    },
  },
}));
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  const cwd = editor.folder('project');
  const daysAgo = (days: number) => new Date(Date.now() - days * DAY).toISOString();
  givePast(editor.folder('keeper'), [
    {
      sessionId: 'heron',
      cwd,
      title: 'Count the herons',
      updatedAt: daysAgo(2),
      replay: [
        userSaid('How many herons are there?'),
        called({ kind: 'execute', rawInput: { command: 'wc -l herons.txt' } }, '7 herons.txt'),
        agentSaid('There are **seven** herons.'),
      ],
    },
    {
      sessionId: 'pond',
      cwd,
      title: 'Drain the $(pond)',
      updatedAt: daysAgo(3),
      replay: [userSaid('Where is the plug?'), agentSaid('Under the willow.')],
    },
  ]);
  window = await editor.open(cwd);
  panel = window.panel;
});

async function importFrom(agent: string): Promise<void> {
  await window.command('Quipu: Import Session...');
  await window.pick(agent);
}

// Each test goes on from the one before.
describe('Import Session', () => {
  test('resumes a session in a conversation that shows its history', async () => {
    await importFrom('keeper');
    await window.pickRows(/Count the herons\s*2d ago/).waitFor();
    await window.pick('Count the herons');
    await window.pickRows('Add as Context').waitFor();
    await window.screenshot('import use');
    await window.pick('Resume');

    await panel.reply('There are seven herons.');
    await panel.frame.getByText('📥 Imported from keeper').first().waitFor();
    await window.treeRows('Count the herons').waitFor();
    await panel.send('say Still seven.');
    await panel.reply('Still seven.');
    expect(promptsSeen(editor.folder('keeper'))).toMatchObject([{ sessionId: 'heron' }]);
  });

  test('adds a digest to the composer of another agent', async () => {
    await window.newConversation('plain');
    await importFrom('keeper');
    await window.pick('Drain the $(pond)');
    await window.pick('Add as Context');

    const chip = panel.button('Remove 📥 Session "Drain the $(pond)"');
    await chip.waitFor();
    await window.openNotificationCentre();
    await window.screenshot('import digest');
    await window.answer('Nothing was left out.', 'Show Digest');
    await window.page.locator('.view-line', { hasText: 'willow' }).waitFor();
    await window.clearNotifications();
    await panel.send('say Got it.');
    await panel.reply('Got it.');
    await chip.waitFor({ state: 'hidden' });
    expect(promptsSeen(editor.folder('plain'))[0].blocks.join()).toContain('Under the willow.');
  });

  test('leads from a session that is in Quipu to its conversation', async () => {
    await importFrom('keeper');
    await window.pickRows(/Count the herons.*In Quipu/s).waitFor();
    await window.screenshot('import sessions');
    await window.pick('Count the herons');
    await window.pick('Open Conversation');

    await panel.reply('Still seven.');
    expect(await window.reviewLooks('imported session')).toEqual([]);
  });

  test('says why an agent has no list, and leads to its sign-in', async () => {
    await importFrom('plain');
    await window.notified('plain cannot list its sessions');

    // With the notices of progress, the next ones are too many for toasts.
    await window.openNotificationCentre();
    await importFrom('locked');
    await window.answer('locked is not signed in', 'Sign In...');
    await panel.button('Use a token').waitFor();
    expect(await panel.text()).toContain('locked is not signed in');
  });

  test('can be cancelled, which ends the agent', async () => {
    await importFrom('slow');
    const pid = await until(() => agentPids(editor.folder('slow'))[0]);

    await window.answer('Listing the sessions of slow', 'Cancel');

    await expect.poll(() => isAlive(pid)).toBe(false);
  });
});
