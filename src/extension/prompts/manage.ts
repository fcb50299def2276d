import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import { idFor } from '../../room/prompts/setting';
import { unknownVariablesIn } from '../../room/prompts/variables';
import type { Prompt } from '../../webview/protocol/writing';
import { confirm } from '../confirm';
import { askForName, previewOf, problemActions, showMenu } from '../libraries/menus';
import { editText } from '../libraries/setting-files';
import { pickText } from '../pick-text';
import { changePrompt, deletePrompt, readLibrary } from './library';
import { PROMPT_TEXTS } from './texts';

export async function managePrompts(): Promise<void> {
  const { prompts, problems } = readLibrary();
  await showMenu('Prompts', 'Choose a prompt to edit, rename or delete', [
    { label: '$(add) New Prompt…', alwaysShow: true, run: add },
    ...prompts.map((prompt) => ({ ...describe(prompt), run: () => manage(prompt) })),
    ...problemActions(problems),
  ]);
}

function describe({ name, text }: Prompt): vscode.QuickPickItem {
  const unknown = [...new Set(unknownVariablesIn(text).map((each) => each.name))].join(', ');
  return {
    label: pickText(name),
    description: unknown && `$(warning) Not a variable: ${pickText(unknown)}`,
    detail: previewOf(text),
  };
}

function manage(prompt: Prompt): Promise<void> {
  return showMenu(prompt.name, 'Choose what to do with this prompt', [
    { label: '$(edit) Edit Text', run: () => edit(prompt) },
    { label: '$(tag) Rename…', run: () => rename(prompt) },
    { label: '$(trash) Delete…', run: () => remove(prompt) },
  ]);
}

/** The prompt joins the library when its text is first saved. */
async function add(): Promise<void> {
  const name = await askForName('prompt', { title: 'New Prompt', value: '' });
  if (name) {
    await editText(PROMPT_TEXTS, { id: randomUUID(), name });
  }
}

async function edit(prompt: Prompt): Promise<void> {
  const id = idFor(readLibrary().prompts, prompt);
  if (id !== prompt.id) {
    await changePrompt(prompt, { id });
  }
  await editText(PROMPT_TEXTS, { id, name: prompt.name });
}

async function rename(prompt: Prompt): Promise<void> {
  const name = await askForName('prompt', { title: 'Rename Prompt', value: prompt.name });
  if (name) {
    await changePrompt(prompt, { id: idFor(readLibrary().prompts, prompt), name });
  }
}

async function remove(prompt: Prompt): Promise<void> {
  if (await confirm(`Delete the prompt “${prompt.name}”?`, 'Delete')) {
    await deletePrompt(prompt);
  }
}
