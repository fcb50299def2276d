/** One option of an agent's program. Only those known to leave its gate whole are listed. */
export interface OptionSpec {
  name: string;
  alias?: string;
  /** What stands for its value in messages, or the values to choose from. A switch has none. */
  value?: 'NAME' | 'NUMBER' | 'FOLDER' | 'TOOLS' | 'KEY=VALUE' | string[];
  /** For `KEY=VALUE`. */
  keys?: string[];
  isRepeatable?: boolean;
}

const MODEL: OptionSpec = { name: '--model', alias: '-m', value: 'NAME' };

export const SUPPORTED = new Map<string, OptionSpec[]>(
  Object.entries({
    claude: [
      MODEL,
      { name: '--effort', value: ['low', 'medium', 'high', 'xhigh', 'max'] },
      { name: '--fallback-model', value: 'NAME' },
      { name: '--max-budget-usd', value: 'NUMBER' },
      { name: '--add-dir', value: 'FOLDER', isRepeatable: true },
      {
        name: '--disallowed-tools',
        alias: '--disallowedTools',
        value: 'TOOLS',
        isRepeatable: true,
      },
    ],
    codex: [
      MODEL,
      {
        name: '--config',
        alias: '-c',
        value: 'KEY=VALUE',
        keys: [
          'model',
          'model_reasoning_effort',
          'model_reasoning_summary',
          'model_verbosity',
          'model_context_window',
          'model_auto_compact_token_limit',
          'review_model',
          'service_tier',
          'project_doc_max_bytes',
        ],
        isRepeatable: true,
      },
      {
        name: '--disable',
        value: ['apps', 'memories', 'plugins'],
        isRepeatable: true,
      },
    ],
    opencode: [
      MODEL,
      { name: '--pure' },
      { name: '--print-logs' },
      { name: '--log-level', value: ['DEBUG', 'INFO', 'WARN', 'ERROR'] },
    ],
    gemini: [MODEL, { name: '--extensions', alias: '-e', value: 'NAME', isRepeatable: true }],
    copilot: [
      MODEL,
      {
        name: '--reasoning-effort',
        value: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
      },
      { name: '--context', value: ['default', 'long_context'] },
      { name: '--disable-mcp-server', value: 'NAME', isRepeatable: true },
      { name: '--disable-builtin-mcps' },
      { name: '--no-custom-instructions' },
    ],
    demo: [
      { ...MODEL, value: ['typed', 'instant'] },
      { name: '--effort', value: ['low', 'high'] },
    ],
  }),
);
