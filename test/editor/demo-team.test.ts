import path from 'node:path';
import { expect, test } from 'vitest';
import { tiesToOutside } from '../install/ties';
import { useEditor } from '../support/editor/editor';
import { descendantsOf } from '../support/editor/processes';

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

test('all that ran from the VSIX, in a profile that has nothing of the checkout', () => {
  const extensions = path.join(editor.root, 'extensions');
  const agents = editor.server
    .extensionHosts()
    .flatMap((pid) => descendantsOf(pid))
    .filter(({ command }) => command.includes('demo-agent.js'));

  expect(agents).not.toEqual([]);
  expect(agents.filter(({ command }) => !command.includes(extensions))).toEqual([]);
  expect(tiesToOutside(extensions)).toEqual([]);
});
