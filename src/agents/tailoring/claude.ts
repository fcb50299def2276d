import path from 'node:path';
import type { ToolAccess } from '../contract';
import { valuesOf } from '../options/flag';
import type { TailorContext, Tailoring } from '../types/agent-type';
import { homeOf } from '../types/config-files';

/** The adapter takes no flags. It hands the options in a session's `_meta` to Claude Code. */
export async function tailorClaude(context: TailorContext): Promise<Tailoring> {
  const { flags, instructions, tools, folder, env, writeFile } = context;
  const [model] = valuesOf(flags, '--model');
  const options = {
    effort: valuesOf(flags, '--effort')[0],
    fallbackModel: valuesOf(flags, '--fallback-model')[0],
    maxBudgetUsd: valuesOf(flags, '--max-budget-usd').map(Number)[0],
    disallowedTools: valuesOf(flags, '--disallowed-tools'),
    additionalDirectories: valuesOf(flags, '--add-dir').map((place) =>
      path.resolve(
        folder,
        place.replace(/^~(?=$|[\\/])/, () => homeOf(env)),
      ),
    ),
    // A server that comes with the session is put on a command line, token and all.
    extraArgs: tools && { 'mcp-config': await writeFile('tools.json', configOf(tools)) },
  };
  // By default Claude Code keeps a conversation's first system prompt, so a fork would go on
  // under the name of its source. ACP's own `systemPrompt` cannot turn that off.
  const systemPrompt = instructions ? { append: instructions, snapshot: false } : undefined;
  return {
    // Only this outranks the user's settings in the adapter's picker, and a resumed session's model.
    env: model === undefined ? {} : { ANTHROPIC_MODEL: model },
    meta: { claudeCode: { options }, systemPrompt },
    carriesInstructions: true,
    carriesTools: true,
  };
}

function configOf({ name, url, token }: ToolAccess): string {
  const server = { type: 'http', url, headers: { Authorization: `Bearer ${token}` } };
  return JSON.stringify({ mcpServers: { [name]: server } });
}
