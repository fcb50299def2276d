import { parseLibrary, withChange } from '../../room/prompts/setting';
import type { Library, Prompt } from '../../webview/protocol/writing';
import type { EntryName } from '../libraries/setting-files';
import { rewriteUserList } from '../libraries/user-list';
import { readUserSetting } from '../libraries/user-setting';

const SETTING = 'quipu.prompts';

export function readLibrary(): Library {
  return parseLibrary(readUserSetting(SETTING));
}

export function changePrompt(prompt: Prompt, change: Partial<Prompt>): Promise<void> {
  return rewriteUserList(SETTING, (entries) => withChange(entries, prompt, change));
}

export function deletePrompt(prompt: Prompt): Promise<void> {
  return rewriteUserList(SETTING, (entries) => withChange(entries, prompt, undefined));
}

export function writePrompt(entry: EntryName, text: string): Promise<void> {
  const saved = savedPrompt(entry);
  return saved
    ? changePrompt(saved, { text })
    : rewriteUserList(SETTING, (entries) => [...entries, { ...entry, text }]);
}

/** A prompt is given an id before it is opened. */
export function savedPrompt({ id }: EntryName): Prompt | undefined {
  return readLibrary().prompts.find((prompt) => id !== undefined && prompt.id === id);
}
