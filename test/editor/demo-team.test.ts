import { expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';

const editor = useEditor(() => ({ settings: { 'quipu.defaultAgentType': 'demo' } }));

test('the demo agent shows teamwork to someone without an account', async () => {
  const window = await editor.open(editor.folder('project'));
  const { panel } = window;
  await window.newConversation();

  // With the space, Enter sends the command instead of completing it.
  await panel.send('/team ');
  await panel.button('Allow').click();

  await panel.reply('My colleague has answered');
  await window.treeRows('Demo colleague').first().waitFor();
  expect(await panel.frame.getByRole('article', { name: 'From Demo colleague' }).count()).toBe(1);
  await window.screenshot('demo team');
});
