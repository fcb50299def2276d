import { isDeepStrictEqual } from 'node:util';
import type { AgentServer, AgentSite } from '../../contract';
import { findAgent } from '../../find-agent';
import { flagsOf } from '../../launch-options';
import { argumentsOf } from '../../options/flag';
import { agentType } from '../../types';
import type { Setting } from '../../types/agent-type';
import { claudeEntries } from './claude';
import { codexEntries } from './codex';
import { copilotEntries } from './copilot';
import type { Entry, Target } from './entry';
import { geminiEntries } from './gemini';
import { opencodeEntries } from './opencode';

const READERS = new Map<string, (setting: Setting) => Entry[]>([
  ['claude', claudeEntries],
  ['gemini', geminiEntries],
  ['opencode', opencodeEntries],
  ['copilot', copilotEntries],
]);

/** `${NAME}` and `$NAME`, `%NAME%`, and OpenCode's `{env:NAME}` and `{file:PATH}`. */
const PLACEHOLDER = /\$[{A-Za-z_]|%[A-Za-z_]\w{2,}%|\{(env|file):/;

/** A server in an agent's configuration. Whether the agent has connected to it is not known. */
export type ConfiguredServer = {
  name: string;
  state: 'configured' | 'disabled' | 'unapproved';
  places: string[];
  /** Whether nothing of the user's own names the same command or address. */
  isFromRepository: boolean;
} & ({ target: Target } | { target?: undefined; /** Why it is left alone. */ refusal: string });

export interface ServerSearch {
  type: string;
  flags?: string;
  server?: AgentServer;
  site: AgentSite;
  signal: AbortSignal;
}

/** By name. Undefined for a type whose configuration Quipu does not know. */
export async function configuredServers(
  search: ServerSearch,
): Promise<ConfiguredServer[] | undefined> {
  const entries = await entriesFor(search);
  const names = [...new Set(entries?.map(({ name }) => name))].sort();
  return entries && names.map((name) => serverOf(name, entries));
}

async function entriesFor(search: ServerSearch): Promise<Entry[] | undefined> {
  const { type, flags = '', server, site, signal } = search;
  if (type === 'codex') {
    const options = { type, server, site, signal, onStep: () => undefined };
    return codexEntries(await findAgent(options, agentType(type)), site, signal);
  }
  return READERS.get(type)?.({
    folder: site.folder,
    args: [...(server?.args ?? []), ...argumentsOf(flagsOf(type, flags))],
    env: { ...site.env, ...server?.env },
  });
}

function serverOf(name: string, entries: Entry[]): ConfiguredServer {
  const named = entries.filter((entry) => entry.name === name);
  const live = named.filter(({ off }) => off === undefined);
  const state = live.length > 0 ? 'configured' : (named[0]?.off ?? 'disabled');
  const counted = live.length > 0 ? live : named;
  return {
    name,
    state,
    places: [...new Set(counted.map(({ source }) => source.place))],
    isFromRepository: counted.every(({ source }) => source.isRepository),
    ...soleTarget(live),
  };
}

/** Which of two entries an agent prefers, and how it fills in a placeholder, would be guesses. */
function soleTarget(live: Entry[]): { target: Target } | { refusal: string } {
  const [first, ...others] = live;
  if (!first) {
    return { refusal: 'Not contacted: the agent does not use it.' };
  }
  const { target } = first;
  if (!target || others.some((entry) => !entry.target)) {
    return { refusal: 'Not contacted: an entry for it cannot be read.' };
  }
  if (others.some((entry) => !isDeepStrictEqual(entry.target, target))) {
    return { refusal: 'Not contacted: entries of this name disagree.' };
  }
  const texts =
    target.kind === 'stdio'
      ? [target.command, ...target.args, ...Object.values(target.env), target.cwd ?? '']
      : [target.url];
  return texts.some((text) => PLACEHOLDER.test(text))
    ? { refusal: 'Not contacted: its entry has a placeholder.' }
    : { target };
}
