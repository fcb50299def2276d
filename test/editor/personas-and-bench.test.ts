import { rmSync } from 'node:fs';
import { beforeAll, expect, test, vi } from 'vitest';
import { AgentForm, recordedAgents, revealed } from '../support/editor/agent-form';
import { useEditor } from '../support/editor/editor';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { promptsSeen, scriptedServer } from '../support/scripted-agent';

const MALFORMED = { name: 'Unfinished' };

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state) },
    'quipu.prompts': [{ id: 'hello', name: 'Greet', text: 'say Hello' }],
    'quipu.personas': { Broken: 7 },
    'quipu.bench': [MALFORMED],
    'files.autoSave': 'off',
  },
}));
const state = editor.folder('agent');
const project = editor.folder('project');
const widget = editor.folder('widget');
const agents = () => recordedAgents(editor, project);
let window: Workbench;

beforeAll(async () => {
  window = await editor.open(project);
  await window.showQuipu();
});

test('a persona is written in an editor, joins an open form, and reaches its agent', async () => {
  const form = await AgentForm.open(window, 'New Agent', 'New Agent');
  await form.fill({ Name: 'Ada', Folder: widget, 'Startup prompt': 'Greet', Activation: 'Active' });
  await form.panel.button('Manage Personas').click();
  await window.pickRows('The persona "Broken" in quipu.personas needs some text').waitFor();
  await window.screenshot('personas list');
  await window.pick('New Persona…');
  await typeName('Reviewer');
  await window.page.getByText('Another persona has this name.').first().waitFor();
  await window.pickInput.fill('Pirate 2.0');
  await window.page.locator('.quick-input-message', { hasText: 'listed by' }).waitFor();
  await window.pickInput.press('Enter');
  await write('Pirate 2.0', 'Talk like a pirate.');
  await holds('quipu.personas', { Broken: 7, 'Pirate 2.0': 'Talk like a pirate.' });

  await form.fill({ Persona: 'Pirate 2.0' });
  await form.shows('Talk like a pirate.');
  await form.save();
  await revealed(window, 'Ada', 'composer');
  const { blocks } = await vi.waitUntil(() => promptsSeen(state)[0], PATIENCE);
  expect(blocks.join('\n')).toContain('Talk like a pirate.');
});

test("one of Quipu's personas is changed, duplicated and restored", async () => {
  const own = { Broken: 7, 'Pirate 2.0': 'Talk like a pirate.' };
  await managePersona('Tester', 'Edit Instructions');
  await window.page.locator('.view-line', { hasText: 'fail' }).first().waitFor();
  await write('Tester', 'Break it.');
  await holds('quipu.personas', { ...own, Tester: 'Break it.' });

  await managePersona('Tester', 'Duplicate…');
  await typeName('Breaker');
  await window.pickInput.press('Enter');
  await window.page.locator('.view-line', { hasText: 'Break' }).waitFor();
  await window.command('View: Close Editor');

  await managePersona('Tester', 'Restore Quipu’s Text…');
  await confirm('Restore');
  await holds('quipu.personas', { ...own, Breaker: 'Break it.' });
});

test('a persona in use stays, and a form shows what has been deleted', async () => {
  await window.openNotificationCentre();
  await managePersona('Pirate 2.0', 'Delete…');
  await window.notified('cannot be deleted while it is used by Ada.');
  await window.clearNotifications();

  const form = await AgentForm.open(window, 'Edit Agent', 'Edit Ada', 'Ada');
  await form.fill({ Persona: 'Breaker' });
  await managePersona('Breaker', 'Delete…');
  await confirm('Delete');
  await form.says('The persona “Breaker” no longer exists. Choose another, or None.');
  expect(await form.chosen('Persona')).toBe('Breaker (no longer exists)');

  await form.panel.button('Manage Prompts').click();
  await window.pick('Greet');
  await window.pick('Delete…');
  await confirm('Delete');
  await form.shows('This prompt has left your library');
  expect(await form.chosen('Startup prompt')).toBe('A saved prompt (no longer exists)');
  await window.screenshot('agent editor gone');

  await form.fill({ Persona: 'Pirate 2.0', Activation: 'Passive' });
  await form.save();
  expect((await agents()).Ada.startupPrompt).toEqual({ kind: 'library', prompt: 'hello' });
});

test('an agent is saved, benched, edited on the bench and added from it', async () => {
  const { id, ...details } = (await agents()).Ada;
  await window.command('Quipu: Save Agent to Bench');
  await window.pick('Ada');
  await window.notified('Ada is saved to the bench.');
  await holds('quipu.bench', [MALFORMED, details]);

  await window.command('Quipu: Bench Agent...');
  await window.pick('Ada');
  await confirm('Bench');
  await expect.poll(agents, PATIENCE).toEqual({});
  await holds('quipu.bench', [MALFORMED, details]);

  await window.command('Quipu: New from Bench...');
  await window.pickRows('Entry 1 of quipu.bench is wrong').waitFor();
  await window.screenshot('bench list');
  await window.pickInput.press('Tab');
  await window.page.keyboard.press('Tab');
  await window.page.locator(':focus[aria-label="Edit Entry"]').waitFor();
  await window.page.keyboard.press('Enter');
  const form = await AgentForm.titled(window, 'Edit Ada on the Bench');
  await form.fill({ Name: 'Grace', 'Startup prompt': 'Custom', 'Prompt text': 'say Back' });
  await form.save();
  const grace = { ...details, name: 'Grace', startupPrompt: { kind: 'custom', text: 'say Back' } };
  await holds('quipu.bench', [MALFORMED, grace]);

  await window.command('Quipu: New from Bench...');
  await window.pick('Grace');
  await revealed(window, 'Grace', 'row');
  expect(await agents()).toEqual({ Grace: { ...grace, id: expect.not.stringMatching(id) } });
});

test('an entry whose folder is gone is used with another, and deleted only on request', async () => {
  rmSync(widget, { recursive: true });
  await window.openNotificationCentre();
  await window.command('Quipu: New from Bench...');
  await window.pickRows('The folder is gone').waitFor();
  await window.pick('Grace');
  await window.answer(`The folder ${widget} does not exist.`, 'Use Another Folder...');
  const form = await AgentForm.titled(window, 'New Agent');
  await form.fill({ Name: 'Hopper', Folder: project });
  await form.save();
  await revealed(window, 'Hopper', 'row');
  expect((await agents()).Hopper).toMatchObject({ persona: 'Pirate 2.0' });
  expect(editor.server.settings['quipu.bench']).toMatchObject([MALFORMED, { folder: widget }]);

  await window.command('Quipu: New from Bench...');
  await window.pickRows('The folder is gone').hover();
  await window.pickRows('The folder is gone').getByLabel('Delete Entry').click();
  await confirm('Delete');
  await holds('quipu.bench', [MALFORMED]);
});

async function managePersona(name: string, action: string): Promise<void> {
  await window.command('Quipu: Manage Personas...');
  await window.pick(name);
  await window.pick(action);
}

async function typeName(name: string): Promise<void> {
  await window.page.locator('.quick-input-message', { hasText: 'listed by' }).waitFor();
  await window.pickInput.fill(name);
}

async function write(persona: string, text: string): Promise<void> {
  await window.tabs(`${persona}.md`).waitFor();
  await window.page.locator('.editor-instance .view-lines').click();
  await window.page.keyboard.press('ControlOrMeta+A');
  await window.page.keyboard.insertText(text);
  await window.dirtyTabs().waitFor();
  await window.command('File: Save');
  await window.dirtyTabs().waitFor({ state: 'hidden' });
  await window.command('View: Close Editor');
}

async function confirm(button: string): Promise<void> {
  await window.page.getByRole('dialog').getByRole('button', { name: button, exact: true }).click();
}

async function holds(setting: string, value: unknown): Promise<void> {
  await vi.waitFor(() => expect(editor.server.settings[setting]).toEqual(value), PATIENCE);
}
