import * as z from 'zod';
import { BUILT_IN_TYPES } from '../agents/catalog';
import type { AgentServer } from '../agents/contract';
import { SHELL_TYPE } from '../ledger/agent';
import { attempt } from '../common/attempt';

export interface SettingSources {
  /**
   * The user's own raw value of a setting such as `quipu.agentServers`, never a repository's. The
   * room asks and validates at each use. It may throw if the settings cannot be read.
   */
  setting: (key: string) => unknown;
  /** The same from the workspace's and the folder's settings, in that order, where they have it. */
  repositorySettings: (key: string) => unknown[];
}

export interface AgentType {
  type: string;
  title: string;
}

const SERVERS = 'quipu.agentServers';
const DEFAULT_TYPE = 'quipu.defaultAgentType';

const serverSchema = z.object({
  command: z.string().min(1, 'expected the name or path of a program'),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});

/** The built-in types, then those that settings add. */
export function agentTypes(sources: SettingSources): AgentType[] {
  const builtIn = Object.entries(BUILT_IN_TYPES).map(([type, { title }]) => ({ type, title }));
  const all = [sources.setting(SERVERS), ...sources.repositorySettings(SERVERS)];
  const added = new Set(all.flatMap((raw) => [...entriesOf(raw).keys()]));
  const own = [...added].filter((type) => !isBuiltIn(type) && type !== SHELL_TYPE);
  return [...builtIn, ...own.map((type) => ({ type, title: type }))];
}

export function isBuiltIn(type: string): boolean {
  return Object.hasOwn(BUILT_IN_TYPES, type);
}

/** The type of that name, or the default one. */
export function findAgentType(sources: SettingSources, name?: string): AgentType {
  const wanted =
    name ?? parseSetting(z.string(), sources.setting(DEFAULT_TYPE) ?? 'claude', DEFAULT_TYPE);
  const types = agentTypes(sources);
  const found = types.find(({ type }) => type.normalize() === wanted.normalize());
  if (!found) {
    const source = name === undefined ? ` in the setting ${DEFAULT_TYPE}` : '';
    const choices = types.map(({ type }) => type).join(', ');
    throw new Error(
      `Unknown agent type "${wanted}"${source}. Choose from ${choices}, or add it to ${SERVERS}.`,
    );
  }
  return found;
}

/** The user's own entry for a type. */
export function agentServer(sources: SettingSources, name: string): AgentServer | undefined {
  return entryOf(sources.setting(SERVERS), findAgentType(sources, name).type);
}

/** The repository's entry for a type, which may run only with the owner's consent. */
export function repositoryServer(sources: SettingSources, type: string): AgentServer | undefined {
  return sources
    .repositorySettings(SERVERS)
    .map((raw) => entryOf(raw, type))
    .findLast((server) => server !== undefined);
}

/** The variables that the user's entries add. One that is wrong starts no agent, and so has none. */
export function serverEnvironments({ setting }: SettingSources): Record<string, string>[] {
  const entries = attempt(() => [...entriesOf(setting(SERVERS)).values()]) ?? [];
  return entries.map((entry) => serverSchema.safeParse(entry).data?.env ?? {});
}

/** Only this type's entry is checked, so a mistake in one entry stops no other agent. */
function entryOf(raw: unknown, type: string): AgentServer | undefined {
  return parseSetting(serverSchema.optional(), entriesOf(raw).get(type), `${SERVERS}.${type}`);
}

function entriesOf(raw: unknown): Map<string, unknown> {
  return new Map(
    Object.entries(parseSetting(z.record(z.string(), z.unknown()), raw ?? {}, SERVERS)),
  );
}

export function parseSetting<Value>(schema: z.ZodType<Value>, value: unknown, key: string): Value {
  const result = schema.safeParse(value);
  if (result.success) {
    return result.data;
  }
  const faults = result.error.issues.map(
    (issue) => `The setting ${[key, ...issue.path].join('.')} is wrong: ${issue.message}.`,
  );
  throw new Error(faults.join(' '));
}
