import { call, type Profile } from './profile';

const QUIET = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

export const gemini: Profile = {
  setup: (url) => ({
    env: {
      NO_BROWSER: 'true',
      ...(url && {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: 'dummy',
        GEMINI_MODEL: 'gemini-2.5-pro',
      }),
    },
    files: { '.gemini/settings.json': JSON.stringify(QUIET) },
  }),
  tools: {
    shell: (command) => call('run_shell_command', { command, description: 'Run it' }),
    read: (file) => call('read_file', { file_path: file }),
    search: (pattern) => call('grep_search', { pattern }),
    edit: (file, oldLine, newLine) =>
      call('replace', {
        file_path: file,
        instruction: 'Change the line',
        old_string: oldLine,
        new_string: newLine,
      }),
    plan: (description) => call('write_todos', { todos: [{ description, status: 'in_progress' }] }),
  },
};
