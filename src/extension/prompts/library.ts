import * as vscode from 'vscode';
import { Serial } from '../../common/serial';
import type { Library, Prompt } from '../../webview/protocol/writing';
import { NOT_A_LIST, parseLibrary, withChange } from '../../room/prompts/setting';

/** Save All writes several prompts at once, and each write replaces the whole setting. */
const writes = new Serial();

export function readLibrary(): Library {
  return parseLibrary(readSetting());
}

export function addPrompt(prompt: Prompt): Promise<void> {
  return rewrite((entries) => [...entries, prompt]);
}

export function changePrompt(prompt: Prompt, change: Partial<Prompt>): Promise<void> {
  return rewrite((entries) => withChange(entries, prompt, change));
}

export function deletePrompt(prompt: Prompt): Promise<void> {
  return rewrite((entries) => withChange(entries, prompt, undefined));
}

/** The user's own value: a repository must not put words, or the clipboard, in their prompts. */
function readSetting(): unknown {
  return vscode.workspace.getConfiguration('quipu').inspect('prompts')?.globalValue;
}

function rewrite(change: (entries: unknown[]) => unknown[]): Promise<void> {
  return writes.run(async () => {
    const entries = readSetting() ?? [];
    if (!Array.isArray(entries)) {
      throw new Error(NOT_A_LIST);
    }
    await vscode.workspace
      .getConfiguration('quipu')
      .update('prompts', change(entries), vscode.ConfigurationTarget.Global);
  });
}
