import { call, type Profile } from './profile';

export const opencode: Profile = {
  setup: (url) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
      // The variable that the gate also needs, so every test shows that the two are merged.
      ...(url && { OPENCODE_CONFIG_CONTENT: JSON.stringify(configuration(url)) }),
    },
  }),
  tools: {
    shell: (command) => call('bash', { command }),
    read: (filePath) => call('read', { filePath }),
    search: (pattern) => call('grep', { pattern }),
    edit: (filePath, oldString, newString) => call('edit', { filePath, oldString, newString }),
    plan: (content) =>
      call('todowrite', { todos: [{ content, status: 'in_progress', priority: 'high' }] }),
  },
};

function configuration(url: string) {
  const scripted = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
    models: { m: { limit: { context: 200_000, output: 8000 } } },
  };
  return {
    model: 'scripted/m',
    share: 'disabled',
    enabled_providers: ['scripted'],
    provider: { scripted },
  };
}
