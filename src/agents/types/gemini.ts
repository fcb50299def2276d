import { z } from 'zod';
import type { Call } from '../../ledger/call';
import { globSchema, otherCall, pathSchema, searchCall, shellCall } from '../calls/tools';
import { AgentError } from '../obstacle';
import { textOf, type ToolReport } from '../turn/report';
import type { AgentType, GateContext, Gating } from './agent-type';
import { nameByKind } from './generic';

/** Without `argsPattern`, commands that Gemini thinks safe would still run unasked. */
const POLICY = `[[rule]]
toolName = "*"
argsPattern = "."
decision = "ask_user"
priority = 900
`;

const mcpSchema = z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) });

/** Gemini CLI sends no input: the tool is in the call's id, and the rest in text for people. */
export const gemini: AgentType = {
  args: ['--acp'],
  gate,
  nameCall: (report, folder) => {
    const mcp = mcpSchema.safeParse(report.meta['gemini-cli']).data?.mcp;
    if (mcp) {
      return otherCall(`mcp__${mcp.server_name}__${mcp.tool_name}`, wordsOf(report));
    }
    const name = report.id.replace(/__.*/s, '');
    return understand(name, report, folder) ?? otherCall(name, wordsOf(report));
  },
};

async function gate({ writeFile }: GateContext): Promise<Gating> {
  const policy = await writeFile('policy.toml', POLICY);
  if (policy.includes(',')) {
    const message = `Gemini CLI cannot load Quipu's gate from a path with a comma (${policy}). Set QUIPU_HOME to a folder without one.`;
    throw new AgentError({ kind: 'failed', message });
  }
  return {
    args: ['--admin-policy', policy],
    // Otherwise it starts itself a second time, and uses 180 MB more.
    env: { GEMINI_CLI_NO_RELAUNCH: 'true' },
    mode: 'default',
  };
}

function understand(name: string, report: ToolReport, folder: string): Call | undefined {
  const { title } = report;
  if (title === undefined) {
    return undefined;
  }
  switch (name) {
    case 'run_shell_command': {
      const directory = directoryOf(textOf(report.content));
      return directory === undefined ? undefined : shellCall(folder, title, directory);
    }
    case 'read_file':
    case 'write_file':
    case 'replace':
      return nameByKind({ ...report, name }, folder);
    case 'list_directory': {
      const place = placeOf(title);
      return place === undefined ? undefined : searchCall(folder, place, {});
    }
    case 'grep_search':
    case 'glob':
      return searchOf(name, title, folder);
    case 'write_todos':
    case 'update_topic':
      return { kind: 'internal', name };
    default:
      return undefined;
  }
}

/** From `[current working directory DIR] (WHY)` or `[in DIR] (WHY)`, if there is one reading. */
function directoryOf(details: string): string | undefined {
  if (details.startsWith('[current working directory ')) {
    return '.';
  }
  const [, directory] = /^\[in (.*?)\](?: \(.*\))?(?: \[background\])?$/s.exec(details) ?? [];
  return details.split('] (').length > 2 ? undefined : pathSchema.safeParse(directory).data;
}

/** From `'PATTERN' in GLOB within PLACE`, where the last two parts may be missing. */
function searchOf(name: string, title: string, folder: string): Call | undefined {
  const [sought = '', within = '.', ...ambiguous] = title.split(' within ');
  const [, pattern, included] = /^'(.*)'(?: in (.+))?$/s.exec(sought) ?? [];
  const place = placeOf(within);
  const query = name === 'glob' ? { glob: pattern } : { pattern, glob: included };
  const isClear = ambiguous.length === 0 && globSchema.optional().safeParse(query.glob).success;
  return isClear && pattern !== undefined && place !== undefined
    ? searchCall(folder, place, query)
    : undefined;
}

/** A long path is shortened with dots. If it starts inside the folder, the folder stands for it. */
function placeOf(shown: string): string | undefined {
  if (!shown.includes('...')) {
    return pathSchema.safeParse(shown).data;
  }
  return /^(\.\.|[\\/]|\w:)/.test(shown) ? undefined : '.';
}

/** A refused call has no title, and its content is the refusal. */
function wordsOf({ title, content }: ToolReport): string {
  return title === undefined ? '' : `${title} ${textOf(content)}`.trim();
}
