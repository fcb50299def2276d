import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Prompt } from '../../webview/protocol/writing';
import { inertText } from '../notification-text';
import { pickText } from '../permissions/pick-text';
import { changePrompt, deletePrompt, readLibrary } from './library';
import { promptUri } from './prompt-files';
import { unknownVariablesIn } from '../../room/prompts/variables';

const PREVIEW_LENGTH = 200;

interface Action extends vscode.QuickPickItem {
  run: () => Thenable<unknown>;
}

export async function managePrompts(): Promise<void> {
  const { prompts, problems } = readLibrary();
  await offer('Prompts', 'Choose a prompt to edit, rename or delete', [
    { label: '$(add) New Prompt…', alwaysShow: true, run: add },
    ...prompts.map((prompt) => ({ ...describe(prompt), run: () => manage(prompt) })),
    ...problems.map((problem) => ({
      label: `$(warning) ${problem}`,
      description: 'Open the settings file',
      run: () => vscode.commands.executeCommand('workbench.action.openSettingsJson'),
    })),
  ]);
}

function describe({ name, text }: Prompt): vscode.QuickPickItem {
  const unknown = [...new Set(unknownVariablesIn(text).map((each) => each.name))].join(', ');
  return {
    label: pickText(name),
    description: unknown && `$(warning) Not a variable: ${pickText(unknown)}`,
    detail: pickText(text.slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' ')),
  };
}

function manage(prompt: Prompt): Promise<void> {
  return offer(prompt.name, 'Choose what to do with this prompt', [
    { label: '$(edit) Edit Text', run: () => edit(prompt) },
    { label: '$(tag) Rename…', run: () => rename(prompt) },
    { label: '$(trash) Delete…', run: () => remove(prompt) },
  ]);
}

/** The prompt joins the library when its text is first saved. */
async function add(): Promise<void> {
  const name = await askForName('New Prompt', '');
  if (name) {
    await open(randomUUID(), name);
  }
}

async function edit(prompt: Prompt): Promise<void> {
  const id = prompt.id ?? randomUUID();
  if (id !== prompt.id) {
    await changePrompt(prompt, { id });
  }
  await open(id, prompt.name);
}

async function rename(prompt: Prompt): Promise<void> {
  const name = await askForName('Rename Prompt', prompt.name);
  if (name) {
    await changePrompt(prompt, { name });
  }
}

async function remove(prompt: Prompt): Promise<void> {
  const question = inertText(`Delete the prompt “${prompt.name}”?`);
  if (await vscode.window.showWarningMessage(question, { modal: true }, 'Delete')) {
    await deletePrompt(prompt);
  }
}

async function open(id: string, name: string): Promise<void> {
  await vscode.window.showTextDocument(promptUri(id, name), { preview: false });
}

async function askForName(title: string, value: string): Promise<string | undefined> {
  const name = await vscode.window.showInputBox({
    title,
    value,
    prompt: 'The name that the prompt is listed by',
    validateInput: (typed) => (typed.trim() === '' ? 'A prompt needs a name.' : undefined),
  });
  return name?.trim();
}

async function offer(title: string, placeHolder: string, actions: Action[]): Promise<void> {
  const options = { title, placeHolder, matchOnDetail: true };
  const action = await vscode.window.showQuickPick(actions, options);
  await action?.run();
}
