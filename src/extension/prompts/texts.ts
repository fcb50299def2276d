import type { SettingTexts } from '../libraries/setting-files';

export const PROMPT_TEXTS: SettingTexts = {
  scheme: 'quipu-prompt',
  setting: 'quipu.prompts',
  noun: 'prompt',
  manager: 'Manage Prompts',
  read: async (entry) => (await import('./library')).savedPrompt(entry)?.text,
  write: async (entry, text) => (await import('./library')).writePrompt(entry, text),
};
