import { parseLibrary, withChange } from '../../room/prompts/setting';
import type { Library, Prompt } from '../../webview/protocol/writing';
import type { EntryName, SettingTexts } from '../libraries/setting-files';
import { readUserSetting, rewriteUserList } from '../libraries/user-setting';

const SETTING = 'quipu.prompts';

export const PROMPT_TEXTS: SettingTexts = {
  scheme: 'quipu-prompt',
  setting: SETTING,
  noun: 'prompt',
  manager: 'Manage Prompts',
  read: (entry) => savedPrompt(entry)?.text,
  write(entry, text) {
    const saved = savedPrompt(entry);
    return saved ? changePrompt(saved, { text }) : addPrompt({ ...entry, text });
  },
};

export function readLibrary(): Library {
  return parseLibrary(readUserSetting(SETTING));
}

export function changePrompt(prompt: Prompt, change: Partial<Prompt>): Promise<void> {
  return rewriteUserList(SETTING, (entries) => withChange(entries, prompt, change));
}

export function deletePrompt(prompt: Prompt): Promise<void> {
  return rewriteUserList(SETTING, (entries) => withChange(entries, prompt, undefined));
}

function addPrompt(prompt: Prompt): Promise<void> {
  return rewriteUserList(SETTING, (entries) => [...entries, prompt]);
}

/** A prompt is given an id before it is opened. */
function savedPrompt({ id }: EntryName): Prompt | undefined {
  return readLibrary().prompts.find((prompt) => id !== undefined && prompt.id === id);
}
