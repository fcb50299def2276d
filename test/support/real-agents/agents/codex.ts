import type { ToolCall } from '../apis/api';
import { call, type Profile } from './profile';

const QUIET = `check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false
`;

export const codex: Profile = {
  setup: (url) => ({
    env: { NO_BROWSER: '1', ...(url && { SCRIPTED_KEY: 'dummy' }) },
    files: { '.codex/config.toml': QUIET + (url ? provider(url) : '') },
  }),
  tools: {
    shell,
    read: (file) => shell(`cat '${file}'`),
    search: (pattern) => shell(`grep -r ${pattern} .`),
    edit: (file, oldLine, newLine) => {
      const body = [`*** Update File: ${file}`, '@@', `-${oldLine}`, `+${newLine}`];
      return codexTool('apply_patch', ['*** Begin Patch', ...body, '*** End Patch'].join('\n'));
    },
    plan: (step) => codexTool('update_plan', { plan: [{ step, status: 'in_progress' }] }),
  },
};

/** Codex's model has one tool, which runs JavaScript that calls the others. */
export function codexTool(tool: string, input: unknown): ToolCall[] {
  const lines = [
    '// @exec: {"yield_time_ms": 240000}',
    `const result = await tools.${tool}(${JSON.stringify(input)});`,
    'text(result.output ?? result);',
  ];
  return call('exec', lines.join('\n'));
}

function shell(cmd: string): ToolCall[] {
  return codexTool('exec_command', { cmd, yield_time_ms: 30_000 });
}

function provider(url: string): string {
  return `model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`;
}
