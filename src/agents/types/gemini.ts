import * as z from 'zod';
import type { Call } from '../../ledger/call';
import { asReplacement } from '../calls/edits';
import { mcpName } from '../calls/mcp';
import {
  nativeShell,
  otherCall,
  pathSchema,
  searchCall,
  searchFromFolder,
  shellCall,
  type Meaning,
} from '../calls/tools';
import { AgentError } from '../obstacle';
import { geminiSessions, isGeminiAddition } from '../past/gemini-chats';
import { textOf, type ToolReport } from '../turn/report';
import type { AgentType, GateContext, Gating } from './agent-type';
import { geminiServers, geminiWarnings } from './gemini-config';
import { whyGeminiLacksTools } from './gemini-trust';
import { KIND_MEANINGS, nameByKind } from './generic';

/**
 * Without `argsPattern`, commands that Gemini thinks safe would still run unasked. The title of
 * `read_many_files` does not tell which files it would read. In `autoEdit` mode three tools
 * never ask, so there they are taken away.
 */
const POLICY = `[[rule]]
toolName = "*"
argsPattern = "."
decision = "ask_user"
priority = 900

[[rule]]
toolName = "read_many_files"
decision = "deny"
priority = 950

[[rule]]
toolName = ["write_file", "replace", "web_fetch"]
modes = ["autoEdit"]
decision = "deny"
priority = 950
`;

const MEANINGS = new Map<string, Meaning>([
  ['read_file', 'Read'],
  ['read_many_files', 'Read'],
  ['list_directory', 'Read'],
  ['grep_search', 'Read'],
  ['glob', 'Read'],
  ['write_file', 'Edit'],
  ['replace', 'Edit'],
  ['web_fetch', 'WebFetch'],
]);

/** Gemini shows no more than this of the prompt that holds a fetch's addresses. */
const SHOWN_PROMPT_LENGTH = 100;

const mcpSchema = z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) });

/** Gemini CLI sends no input: the tool is in the call's id, and the rest in text for people. */
export const gemini: AgentType = {
  args: ['--acp'],
  gate,
  warnings: geminiWarnings,
  whyNoTools: whyGeminiLacksTools,
  // With a link it drops the prompt's images, does not decode the path, and for a name that it
  // then cannot find, reads whatever file resembles it, unasked.
  mishandlesLinks: true,
  nameCall,
  storedSessions: geminiSessions,
  nameReplayedCall,
  isInjected: isGeminiAddition,
};

/** A replay has only the tool's name and its output, and names a file without its folder. */
function nameReplayedCall({ id, title = id, kind }: ToolReport): Call {
  return otherCall(title, '', kind && KIND_MEANINGS[kind]);
}

function nameCall(report: ToolReport, folder: string, mcpServers: string[] = []): Call {
  const mcp = mcpSchema.safeParse(report.meta['gemini-cli']).data?.mcp;
  if (mcp) {
    return otherCall(`mcp__${mcp.server_name}__${mcp.tool_name}`, wordsOf(report));
  }
  const name = report.id.replace(/__.*/s, '');
  // Only a request names the server. Without one, there is just `mcp_server_tool`.
  if (name.startsWith('mcp_')) {
    return otherCall(mcpName(name.slice('mcp_'.length), '_', mcpServers) ?? name, wordsOf(report));
  }
  return understand(name, report, folder) ?? otherCall(name, wordsOf(report), MEANINGS.get(name));
}

async function gate({ writeFile, ...setting }: GateContext): Promise<Gating> {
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
    // `autoEdit` loses its edits and fetches to the policy, and in `yolo` the gate still asks.
    otherModes: ['plan'],
    mcpServers: geminiServers(setting),
  };
}

function understand(name: string, report: ToolReport, folder: string): Call | undefined {
  const { title } = report;
  if (title === undefined) {
    return undefined;
  }
  switch (name) {
    case 'run_shell_command': {
      const details = textOf(report.content);
      const directory = directoryOf(details);
      return directory === undefined
        ? otherCall(title, details, 'Bash')
        : shellCall(folder, title, directory, nativeShell());
    }
    case 'read_file':
    case 'write_file':
      return nameByKind({ ...report, name }, folder);
    case 'replace':
      return asReplacement(nameByKind({ ...report, name }, folder));
    case 'list_directory': {
      const place = placeOf(title);
      return place === undefined ? undefined : searchCall(folder, place, {});
    }
    case 'grep_search':
    case 'glob':
      return searchOf(name, title, folder);
    case 'web_fetch':
      return fetchOf(title);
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

/**
 * From `'PATTERN' in GLOB within PLACE`, where the last two parts may be missing. The title shows
 * neither `no_ignore` nor whether ripgrep or plain grep will run, so nothing counts as skipped.
 */
function searchOf(name: string, title: string, folder: string): Call | undefined {
  const [sought = '', within = '.', ...ambiguous] = title.split(' within ');
  const [, pattern, included] = /^'(.*)'(?: in (.+))?$/s.exec(sought) ?? [];
  // Such words in the pattern hide where it ends. Gemini refuses to search outside the folder.
  if (pattern === undefined || ambiguous.length > 0 || pattern.includes("' in ")) {
    return searchCall(folder, '.', name === 'glob' ? {} : { pattern: title });
  }
  const place = placeOf(within);
  if (place === undefined) {
    return undefined;
  }
  // A shortened place may be a file, which is searched whatever the glob says.
  const glob = within.includes('...') ? undefined : included;
  return name === 'glob'
    ? searchCall(folder, place, { glob: pattern })
    : searchFromFolder(folder, place, { pattern, glob });
}

/** A fetch names one address, or has a prompt in which every word with `://` is one. */
function fetchOf(title: string): Call | undefined {
  const direct = /^Fetching content from: (.*)$/s.exec(title)?.[1];
  const prompt = /^Processing URLs and instructions from prompt: "(.*)"$/s.exec(title)?.[1] ?? '';
  const isCut = prompt.length === SHOWN_PROMPT_LENGTH && prompt.endsWith('...');
  const [url, ...more] = direct
    ? [direct]
    : prompt.split(/\s+/).filter((word) => word.includes('://'));
  return url === undefined || isCut || more.length > 0 ? undefined : { kind: 'fetch', url };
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
