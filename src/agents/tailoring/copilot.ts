import path from 'node:path';
import { argumentsOf } from '../options/flag';
import type { TailorContext, Tailoring } from '../types/agent-type';

const FOLDERS = 'COPILOT_CUSTOM_INSTRUCTIONS_DIRS';

/** Copilot adds the instruction files in a list of folders to its system prompt. */
export async function tailorCopilot(context: TailorContext): Promise<Tailoring> {
  const { flags, instructions, env, writeFile } = context;
  const args = argumentsOf(flags);
  if (!instructions || [...context.args, ...args].includes('--no-custom-instructions')) {
    return { args };
  }
  const folder = path.dirname(await writeFile('quipu.instructions.md', instructions));
  // The list has no way to escape its separator.
  if (folder.includes(',')) {
    return { args };
  }
  const folders = [env[FOLDERS], folder].filter(Boolean).join(',');
  return { args, env: { [FOLDERS]: folders }, carriesInstructions: true };
}
