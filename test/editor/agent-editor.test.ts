import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { isAlive } from '../support/alive';
import { AgentForm, recordedAgents, revealed } from '../support/editor/agent-form';
import { useEditor } from '../support/editor/editor';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { agentPids, promptsSeen, scriptedServer, sessionsSeen } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state) },
    'quipu.prompts': [{ id: 'hello', name: 'Greet', text: 'say Hello from {{agent.name}}' }],
  },
}));
const state = editor.folder('agent');
const project = editor.folder('project', { 'README.md': '# Project', 'api/index.js': '' });
const elsewhere = editor.folder('home/widget');
const agents = () => recordedAgents(editor, project);
let window: Workbench;

beforeAll(async () => {
  git('init', '-q', '-b', 'main');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Begin');
  window = await editor.open(project);
  await window.showQuipu();
});

test('the name follows the folder until it is typed, and both are needed', async () => {
  const form = await newAgent();
  const name = form.field('Name');
  await name.and(form.panel.frame.locator(':focus')).waitFor();
  expect(await name.inputValue()).toBe('project');
  expect(await form.field('Type').locator('option').allTextContents()).toEqual([
    ...['Claude Code', 'Codex', 'OpenCode', 'Gemini CLI', 'GitHub Copilot'],
    ...['Demo agent (scripted)', 'scripted', 'Shell'],
  ]);

  await form.fill({ Folder: '~/widget/' });
  await form.shows(elsewhere);
  expect(await name.inputValue()).toBe('widget');

  await name.clear();
  await form.says('Give the agent a name.');
  expect(await form.primary.isDisabled()).toBe(true);
  await form.fill({ Name: 'Mine', Folder: 'README.md' });
  await form.says(`${path.join(project, 'README.md')} is not a folder.`);
  await form.fill({ Folder: '' });
  await form.says('Choose a folder.');
  await form.fill({ Folder: 'nowhere' });
  await name.press('Enter');
  await form.says(`The folder ${path.join(project, 'nowhere')} does not exist.`);
  expect(await form.primary.isDisabled()).toBe(true);

  await form.fill({ Avatar: 'ABC', 'Launch options': '--yolo', 'Startup prompt': 'Custom' });
  await form.fill({ 'Prompt text': 'Read {{clipboard}} on {{brnch}}' });
  await form.shows('An avatar is one emoji, or up to two letters.');
  await form.shows('{{clipboard}} is left empty');
  await form.shows('Not a variable, and sent as typed: {{brnch}}.');
  await form.shows('--yolo');
  expect(await form.reviewLooks('agent editor faults')).toEqual([]);

  await form.panel.button('Browse...').click();
  await window.pickRows('api').waitFor();
  await window.pickInput.fill(`${project}/api/`);
  await window.pickRows('api').waitFor({ state: 'hidden' });
  await window.pickInput.press('Enter');
  await expect.poll(() => form.field('Folder').inputValue(), PATIENCE).toMatch(/project.api.?$/);
  expect(await name.inputValue()).toBe('Mine');
  await form.cancel();
});

test('every field survives hiding and reloading, and arrives in the room', async () => {
  let form = await newAgent();
  await form.fill({
    Name: 'Ada',
    Avatar: 'AL',
    Folder: 'api',
    Persona: 'Reviewer',
    'Startup prompt': 'Greet',
    'Launch options': '--verbose',
    Description: 'Reviews the API',
    Capabilities: 'Review, api ,, review',
    'Cost tier': 'High',
  });
  await form.says('It is not started until needed.');
  expect(await form.reviewLooks('agent editor')).toEqual([]);

  await window.openFile('README.md');
  await window.command('View: Close Editor');
  expect(await form.field('Description').inputValue()).toBe('Reviews the API');
  await window.reload();
  form = await AgentForm.titled(window, 'New Agent');
  await form.field('Name').focus();
  await window.page.keyboard.press('Enter');
  await form.closed();

  await revealed(window, 'Ada', 'row');
  expect(await agents()).toEqual({
    Ada: {
      id: expect.stringMatching(/^scripted-/),
      name: 'Ada',
      avatar: 'AL',
      folder: 'api',
      type: 'scripted',
      persona: 'Reviewer',
      activation: 'passive',
      startupPrompt: { kind: 'library', prompt: 'hello' },
      options: '--verbose',
      description: 'Reviews the API',
      capabilities: ['review', 'api'],
      cost: 'high',
    },
  });
});

test('an active agent starts in its new worktree, after a refusal that loses nothing', async () => {
  const form = await newAgent();
  await form.fill({ Name: 'Bob', Activation: 'Active', 'Startup prompt': 'Custom' });
  await form.fill({ 'Prompt text': 'say On {{branch}}' });
  await form.field('Work in a new git worktree').check();
  await form.says('Name the new branch.');
  await form.fill({ 'New branch': 'main' });
  await form.says('It starts at once.');
  await form.submit();
  await form.panel.frame.getByRole('alert').getByText("'main' already exists").waitFor();
  await window.screenshot('agent editor refusal');

  await form.fill({ 'New branch': 'fix/login' });
  await form.save();
  await revealed(window, 'Bob', 'composer');
  await window.panel.reply('On fix/login');
  await window.panel.idle();
  const worktree = `${project}-fix-login`;
  expect(git('worktree', 'list')).toContain(worktree);
  expect((await agents()).Bob).toMatchObject({ folder: worktree, activation: 'active' });
  // The passive agent before it was selected, and never started.
  expect(sessionsSeen(state).map(({ cwd }) => cwd)).toEqual([worktree]);
});

test('an edit says whether it restarts the agent, and does as it says', async () => {
  let form = await edit('Bob');
  expect(await form.field('Work in a new git worktree').count()).toBe(0);
  await form.fill({ Description: 'Mends the login', Activation: 'Passive', 'Cost tier': 'Low' });
  await form.says('Saving does not restart Bob.');
  await form.save();
  await ask('One');
  expect((await agents()).Bob).toMatchObject({ description: 'Mends the login', cost: 'low' });
  expect(agentPids(state)).toHaveLength(1);

  form = await edit('Bob');
  await form.fill({ 'Launch options': '--verbose' });
  await form.says('Saving restarts Bob, and keeps its conversation.');
  await form.save();
  await ask('Two');
  expect(agentPids(state).map(isAlive)).toEqual([false, true]);
  expect(sessionCount()).toBe(1);

  form = await edit('Bob');
  await form.fill({ Persona: 'Tester' });
  await form.says('Saving restarts Bob in a new conversation.');
  await window.screenshot('agent editor restart');
  await form.save();
  await revealed(window, 'Bob', 'composer');
  await window.panel.messages.filter({ hasText: 'say Two' }).waitFor({ state: 'hidden' });
  await window.panel.reply('On fix/login');
  await window.panel.idle();
  expect(sessionCount()).toBe(2);
  expect(agentPids(state).map(isAlive)).toEqual([false, false, true]);
});

test('a fork is filled from its source, and goes on from its conversation', async () => {
  await ask('Remember the quince');
  const form = await AgentForm.open(window, 'Fork Agent', 'Fork Bob', 'Bob');
  await form.says('It goes on from the conversation of Bob. It is not started until needed.');
  expect(await form.field('Type').locator('option').allTextContents()).not.toContain('Shell');
  await form.save();
  await revealed(window, 'Bob fork', 'composer');
  await window.panel.frame.getByText('Forked from Bob.').waitFor();
  await window.panel.reply('Remember the quince');
  const { Bob, 'Bob fork': fork } = await agents();
  expect(fork).toEqual({ ...Bob, name: 'Bob fork', id: expect.not.stringMatching(Bob.id) });
});

test("a companion is a shell in its owner's folder, and follows it to another", async () => {
  let form = await AgentForm.open(window, 'New Companion', 'New Companion of Ada', 'Ada');
  expect(await form.chosen('Type')).toBe('Shell');
  for (const label of ['Persona', 'Startup prompt', 'Launch options']) {
    expect(await form.field(label).count()).toBe(0);
  }
  await form.fill({ Name: 'Watcher', 'Shell command': 'echo watching' });
  await window.screenshot('agent editor companion');
  await form.save();
  await revealed(window, 'Watcher', 'row');
  const { Ada, Watcher } = await agents();
  expect(Watcher).toMatchObject({
    type: 'shell',
    command: 'echo watching',
    folder: 'api',
    companionOf: Ada.id,
  });

  form = await edit('Ada');
  expect(await form.field('Shell command').count()).toBe(0);
  await form.fill({ Folder: elsewhere });
  await form.says('Saving does not restart Ada. These companions move with it: Watcher.');
  await form.save();
  expect((await agents()).Watcher.folder).toBe(elsewhere);
});

test('an active shell runs its command at once, and a new command in a new terminal', async () => {
  let form = await newAgent();
  await form.fill({ Name: 'Builder', Type: 'Shell', Activation: 'Active' });
  await form.fill({ 'Shell command': 'touch first' });
  await form.save();
  await revealed(window, 'Builder', 'terminal');
  await vi.waitUntil(() => existsSync(path.join(project, 'first')), PATIENCE);

  form = await edit('Builder');
  await form.fill({ 'Shell command': 'touch second' });
  await form.says('Saving restarts Builder in a new terminal.');
  await form.save();
  await vi.waitUntil(() => existsSync(path.join(project, 'second')), PATIENCE);
});

function git(...args: string[]): string {
  return execFileSync('git', args, { cwd: project, env: editor.env, encoding: 'utf8' });
}

function newAgent(): Promise<AgentForm> {
  return AgentForm.open(window, 'New Agent', 'New Agent');
}

function edit(name: string): Promise<AgentForm> {
  return AgentForm.open(window, 'Edit Agent', `Edit ${name}`, name);
}

async function ask(text: string): Promise<void> {
  await window.panel.send(`say ${text}`);
  await window.panel.reply(text);
  await window.panel.idle();
}

function sessionCount(): number {
  return new Set(promptsSeen(state).map(({ sessionId }) => sessionId)).size;
}
