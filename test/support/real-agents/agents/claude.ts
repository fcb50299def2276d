import { call, type Profile } from './profile';

export const claude: Profile = {
  setup: (url) => ({
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ...(url && { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy' }),
    },
  }),
  tools: {
    shell: (command) => call('Bash', { command, description: 'Run it' }),
    read: (file) => call('Read', { file_path: file }),
    search: (pattern) => call('Bash', { command: `grep -r ${pattern} .` }),
    // Claude Code edits only a file that it has read.
    edit: (file, oldLine, newLine) => [
      ...call('Read', { file_path: file }),
      ...call('Edit', { file_path: file, old_string: oldLine, new_string: newLine }),
    ],
    plan: (step) => [
      ...call('ToolSearch', { query: 'select:TaskCreate' }),
      ...call('TaskCreate', { subject: step, description: step }),
    ],
  },
};
