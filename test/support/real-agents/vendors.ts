// How the five differ as members of a team.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeFiles, type RealType } from './prepare';

export const OWN_WORDS = 'The user prefers short sentences.';

interface Vendor {
  /** Two models: for the first launch, and for a later one in the same session. */
  models: [string, string];
  /** Its other options, and what they put into a request to the model. */
  options: string;
  effect?: RegExp;
  /** Gives it `OWN_WORDS` in the way that Quipu's instructions would most likely displace. */
  instruct: (env: Record<string, string>) => void;
  hasSystemChannel: boolean;
  forks: boolean;
}

export const VENDORS: Record<RealType, Vendor> = {
  claude: {
    models: ['claude-sonnet-4-6', 'claude-opus-4-6'],
    options:
      '--effort low --fallback-model haiku --max-budget-usd 9.5 --add-dir ~ --disallowed-tools "Write,Edit"',
    effect: /^(?!.*"name":"Write").*"effort":"low"/s,
    instruct: ({ HOME }) => writeFiles(HOME, { '.claude/CLAUDE.md': OWN_WORDS }),
    hasSystemChannel: true,
    forks: true,
  },
  codex: {
    models: ['gpt-5.6-terra', 'gpt-5.6-luna'],
    options: `-c model_reasoning_effort='"high"' -c model_context_window=200_000 --disable memories`,
    effect: /"effort":"high"/,
    instruct: ({ HOME }) => {
      const config = readFileSync(path.join(HOME, '.codex/config.toml'), 'utf8');
      const own = `developer_instructions = "${OWN_WORDS}"\n`;
      writeFiles(HOME, { '.codex/config.toml': own + config });
    },
    hasSystemChannel: true,
    forks: true,
  },
  opencode: {
    models: ['scripted/other', 'scripted/m'],
    options: '--pure --print-logs --log-level DEBUG',
    instruct: ({ HOME }) => {
      const config = JSON.stringify({ instructions: [path.join(HOME, 'own.md')] });
      writeFiles(HOME, { 'own.md': OWN_WORDS, '.config/opencode/opencode.json': config });
    },
    hasSystemChannel: true,
    forks: true,
  },
  gemini: {
    models: ['gemini-2.5-flash-lite', 'gemini-2.5-pro'],
    options: '--extensions none',
    instruct: ({ HOME }) => writeFiles(HOME, { '.gemini/GEMINI.md': OWN_WORDS }),
    hasSystemChannel: false,
    forks: false,
  },
  copilot: {
    models: ['gpt-5.4', 'second'],
    options:
      '--reasoning-effort low --context default --disable-builtin-mcps --disable-mcp-server other',
    effect: /"reasoning_effort":"low"/,
    instruct: (env) => {
      writeFiles(env.HOME, { 'own/own.instructions.md': OWN_WORDS });
      env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS = path.join(env.HOME, 'own');
    },
    hasSystemChannel: true,
    forks: false,
  },
};
