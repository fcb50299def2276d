import { call, type Profile } from './profile';

export const copilot: Profile = {
  setup: (url) => ({
    env: {
      COPILOT_AUTO_UPDATE: 'false',
      ...(url && {
        COPILOT_OFFLINE: 'true',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy',
        COPILOT_MODEL: 'scripted',
      }),
    },
  }),
  tools: {
    shell: (command) => call('bash', { command, description: 'Run it' }),
    read: (path) => call('view', { path }),
    search: (pattern) => call('grep', { pattern, output_mode: 'content' }),
    edit: (path, oldLine, newLine) => call('edit', { path, old_str: oldLine, new_str: newLine }),
    plan: (step) =>
      call('sql', {
        description: 'Plan',
        query: `INSERT INTO todos (id, title, status) VALUES ('a', '${step}', 'in_progress')`,
      }),
  },
};
