import { expect, test } from 'vitest';
import { AgentList, inRoom } from '../support/editor/agent-list';
import { useEditor } from '../support/editor/editor';
import { treesAtRest } from '../support/editor/trees';
import { scriptedServer } from '../support/scripted-agent';
import { Member } from '../support/team';

const editor = useEditor(() => ({
  settings: { 'quipu.agentServers': { scripted: scriptedServer(state) } },
}));
const state = editor.folder('agent');
const project = editor.folder('project');

test('of two rows chosen at once, the later stays selected', async () => {
  await inRoom(editor, project, async (room) => {
    const ada = await Member.add(room, 'Ada');
    const bob = await Member.add(room, 'Bob');
    const titles = { Earlier: ada, Later: ada, Other: bob };
    for (const [title, { id }] of Object.entries(titles)) {
      const { scope } = await room.run({ type: 'newConversation', agent: id });
      await room.run({ type: 'rename', scope, title });
    }
  });
  const list = await AgentList.open(editor, project);
  const { window } = list;
  const header = window.page.locator('.sidebar .pane-header', { hasText: 'Agents' });
  await window.panel.composer.waitFor();
  await window.command('Quipu: Open in Editor');
  const tab = await window.panelInTab('Other');
  await tab.caretFor('Bob');
  await header.click();
  await window.clickInTitle('Conversation', 'Switch Conversation');
  await window.pick('Earlier');
  await window.panel.caretFor('Ada');

  // The list that comes back must unfold Ada to reach that row, so Bob's is the quicker to select.
  await editor.whileHostsPause(async () => {
    await header.click();
    await list.row('Bob').waitFor();
    await tab.composer.click();
  });

  await list.row('Earlier').waitFor();
  await treesAtRest(window.page);
  await expect.poll(() => list.selected.getAttribute('aria-label')).toMatch(/^Bob,/);
});
