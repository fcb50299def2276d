import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { joinRoom } from '../../src/room/remote/shared-room';
import { roomOptions } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import type { Workbench } from '../support/editor/workbench';
import { agentNotes, notesUnaware } from '../support/knowledge';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const SOURCE = 'The <b>nesting</b> limit is 8, see [this](https://example.test) $(zap)';
const DERIVED = 'Menus may nest 8 deep';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(editor.folder('agent'), '--tools') },
    'quipu.finishNotifications': false,
  },
}));
let window: Workbench;
let flags: Locator;

beforeAll(async () => {
  window = await editor.open(editor.folder('project'));
  flags = window.panel.frame.getByRole('note', { name: 'Rests on a stale note' });
  await window.newConversation();
});

/** The rows of the Knowledge view at a depth, by what a screen reader says of them. */
function rows(name: string | RegExp, level = 1): Locator {
  return window.page
    .getByRole('tree', { name: 'Knowledge' })
    .getByRole('treeitem', { name, level });
}

/** Waits for the box by its placeholder, since the one before it may still be on show. */
async function answer(placeholder: string, text: string): Promise<void> {
  const input = window.page.getByPlaceholder(placeholder);
  await input.fill(text);
  await input.press('Enter');
}

// Each test goes on from the one before.
describe('knowledge', () => {
  test('the owner adds a note, and one that derives from it', async () => {
    await window.command('Quipu: Add Note...');
    await answer('A fact that every agent', SOURCE);
    await answer('A key, such as', 'nesting');
    const added = rows(`${SOURCE}, nesting · by you`);
    // The view takes the focus as it selects the new note, which would close a menu.
    await expect.poll(() => added.getAttribute('aria-selected')).toBe('true');
    await window.openMenu(added);
    await window.chooseInMenu('Add Derived Note...');
    await answer('A fact that every agent', DERIVED);
    await answer('A key, such as', '');

    await rows(`${SOURCE}, source`, 2).waitFor();
    expect(await rows(SOURCE).innerText()).toContain(SOURCE);
  });

  test('an agent’s note shows, and leads to the call that wrote it', async () => {
    const { panel } = window;
    await panel.send(
      'tool add-note {"body":"Tests run with make check"}',
      'say Menus nest 8 deep.',
    );
    await panel.reply('Menus nest 8 deep.');
    await panel.idle();
    await window.newConversation();

    expect(await window.openMenu(rows('make check, by scripted'))).toEqual([
      'Go to the Conversation That Wrote It',
      'Add Derived Note...',
      'Invalidate Note...',
      'Copy Note',
      'Copy Note ID',
    ]);
    await window.chooseInMenu('Go to the Conversation That Wrote It');
    await panel.tools.filter({ hasText: 'Add note' }).waitFor();
    expect(await flags.count()).toBe(0);
  });

  test('invalidating a note makes its descendant stale, and flags the reply on show', async () => {
    await window.command('Quipu: Invalidate Note...');
    await window.pickRows('limit is 8').click();
    await window.page.getByText('and 1 note derived from it').first().waitFor();
    await answer('Why is it wrong?', 'The source was made up.');

    await rows(`${DERIVED}, stale`).waitFor();
    const text = await flags.innerText();
    expect(text).toContain(`(“${SOURCE}”), which you invalidated at`);
    expect(text).toMatch(/rests on note:\w{8} .* at .*\d:\d\d.*: The source was made up\./);
    expect(await flags.locator('a, b').count()).toBe(0);
  });

  test('the next reply has the flag, the one after has none, and a flag leads to its note', async () => {
    const { panel } = window;
    await panel.send('say I will check the limit again.');
    await panel.send('say It is 4.');
    await expect
      .poll(() => panel.frame.getByRole('group', { name: 'Attribution' }).count())
      .toBe(3);

    expect(await flags.count()).toBe(2);
    await flags.last().getByRole('button').click();
    await rows(`${DERIVED}, derived · stale`, 2).waitFor();
    expect(await window.reviewLooks('knowledge')).toEqual([]);
  });

  test('rival notes wait for the owner’s choice, and a note that loses is told of', async () => {
    const room = await joinRoom(roomOptions(editor, editor.folder('project')), 'command');
    onTestFinished(() => room.close());
    const ada = await (await Member.add(room, 'Ada')).start();
    const bo = await (await Member.add(room, 'Bo')).start();
    const key = 'test-command';
    const rival = () => agentNotes(ada, 'make test', { key });
    await notesUnaware(bo, `${editor.root}/go`, { body: 'yarn test', key }, rival);

    const waiting = window.page.locator('.statusbar-item', { hasText: '1 conflict waiting' });
    await waiting.click();
    await rows('yarn test, conflict').waitFor();
    await window.notified('B, by Bo: “yarn test”');
    await window.screenshot('notes in conflict');
    await window.answer('are in conflict', 'Take B');
    await rows(`yarn test, ${key} · by you`).waitFor();
    await waiting.waitFor({ state: 'hidden' });

    await agentNotes(ada, 'npm test', { key });
    await window.notified(`Ada’s note under “${key}” was overridden by you`);
    await window.screenshot('note overridden');
  });
});
