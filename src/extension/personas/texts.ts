import type { SettingTexts } from '../libraries/setting-files';

export const PERSONA_TEXTS: SettingTexts = {
  scheme: 'quipu-persona',
  setting: 'quipu.personas',
  noun: 'persona',
  manager: 'Manage Personas',
  read: async ({ name }) => (await import('./library')).personaNamed(name)?.instructions,
  write: async ({ name }, text) => (await import('./library')).writePersona(name, text),
};
