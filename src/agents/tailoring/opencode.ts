import * as z from 'zod';
import { argumentsOf, valuesOf } from '../options/flag';
import type { TailorContext, Tailoring } from '../types/agent-type';
import { userConfig } from '../types/user-config';

/** OpenCode joins the `instructions` of all its configurations, and adds them to its AGENTS.md. */
export async function tailorOpenCode(context: TailorContext): Promise<Tailoring> {
  const { flags, instructions, env, writeFile } = context;
  const user = userConfig(env, 'OPENCODE_CONFIG_CONTENT');
  const [model] = valuesOf(flags, '--model');
  const others = z.array(z.unknown()).catch([]).parse(user.instructions);
  const file = instructions ? await writeFile('instructions.md', instructions) : undefined;
  const config = {
    ...user,
    ...(model !== undefined && { model }),
    ...(file !== undefined && { instructions: [...others, file] }),
  };
  return {
    args: argumentsOf(flags.filter(({ name }) => name !== '--model')),
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    model,
    carriesInstructions: true,
  };
}
