import { quoteForShell } from '../../common/quote';
import { parseJson } from '../json';
import { halvesOf, valuesOf } from '../options/flag';
import type { Hook, TailorContext, Tailoring } from '../types/agent-type';
import { withHook } from '../types/codex-hooks';
import { section, userConfig } from '../types/user-config';

const REPLACING = 'These instructions from Quipu replace any that it gave you earlier.';
const PRINT_LIMIT_SECONDS = 60;

/** The adapter takes no flags, but reads the same settings from a variable. */
export async function tailorCodex(context: TailorContext): Promise<Tailoring> {
  const { flags, instructions, env, writeFile } = context;
  const user = userConfig(env, 'CODEX_CONFIG');
  const settings = valuesOf(flags, '--config').map(halvesOf);
  const [model] = valuesOf(flags, '--model');
  const disabled = valuesOf(flags, '--disable');
  const reminder = instructions ? await reminderOf(instructions, writeFile) : undefined;
  const config = {
    ...user,
    ...Object.fromEntries(settings.map(([key, text = '']) => [key, valueOf(text)])),
    ...(model !== undefined && { model }),
    ...(reminder && {
      hooks: withHook(section(user, 'hooks'), 'SessionStart', 'session_start', reminder),
    }),
    features: {
      ...section(user, 'features'),
      ...Object.fromEntries(disabled.map((feature) => [feature, false])),
    },
  };
  return { env: { CODEX_CONFIG: JSON.stringify(config) } };
}

/**
 * ACP's `systemPrompt` reaches the model only in a new session, so a fork would go on under the name
 * of its source. What this hook prints becomes a developer message too.
 */
async function reminderOf(
  instructions: string,
  writeFile: TailorContext['writeFile'],
): Promise<Hook & { matcher: string }> {
  const additionalContext = `${REPLACING}\n\n${instructions}`;
  const output = { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } };
  const file = await writeFile('instructions.json', asciiJson(output));
  const command =
    process.platform === 'win32' ? `cmd /d /c type "${file}"` : `cat ${quoteForShell(file)}`;
  return { command, timeoutSeconds: PRINT_LIMIT_SECONDS, matcher: 'resume|fork' };
}

/** It reads the same in every code page of a Windows console. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Codex reads a value as TOML, or else as plain text. The supported keys take no lists or tables. */
function valueOf(text: string): string | number {
  if (/^\d+(_\d+)*$/.test(text)) {
    return Number(text.replaceAll('_', ''));
  }
  const quoted = parseJson(text);
  return typeof quoted === 'string' ? quoted : text.replace(/^'(.*)'$/s, '$1');
}
