import * as z from 'zod';

/** How to reach a server. Headers are left out, since they are where credentials go. */
export type Target =
  | { kind: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd?: string }
  | { kind: 'http' | 'sse'; url: string };

/** A place where an agent is told of MCP servers. */
export interface Source {
  /** The path of a file, or else a few words. */
  place: string;
  isRepository: boolean;
}

/** One mention of a server in an agent's configuration. */
export interface Entry {
  name: string;
  source: Source;
  /** Absent if the entry cannot be read. */
  target?: Target;
  off?: 'disabled' | 'unapproved';
}

const variablesSchema = z.record(z.string(), z.coerce.string()).nullish();

const stdioSchema = z
  .object({
    type: z.enum(['stdio', 'local']).optional(),
    command: z.string().min(1),
    args: z.array(z.string()).default([]),
    env: variablesSchema,
    cwd: z.string().nullish(),
  })
  .transform(({ command, args, env, cwd }): Target => {
    return { kind: 'stdio', command, args, env: env ?? {}, cwd: cwd ?? undefined };
  });

const remoteSchema = z
  .object({
    type: z.enum(['http', 'streamable-http', 'streamable_http', 'remote', 'sse']).optional(),
    url: z.string().min(1),
  })
  .transform(({ type, url }): Target => ({ kind: type === 'sse' ? 'sse' : 'http', url }));

/** Reads the form of entry that the agents share, give or take the words for its type. */
export function targetOf(entry: unknown): Target | undefined {
  const stdio = stdioSchema.safeParse(entry).data;
  const remote = remoteSchema.safeParse(entry).data;
  return stdio && remote ? undefined : (stdio ?? remote);
}

export function entriesOf(
  servers: Record<string, unknown>,
  source: Source,
  read: (entry: unknown) => Target | undefined = targetOf,
): Entry[] {
  return Object.entries(servers).map(([name, entry]) => ({ name, source, target: read(entry) }));
}

export function ownFile(place: string): Source {
  return { place, isRepository: false };
}

export function repositoryFile(place: string): Source {
  return { place, isRepository: true };
}

export function turnOff(
  entries: Entry[],
  off: NonNullable<Entry['off']>,
  applies: (name: string) => boolean,
): Entry[] {
  return entries.map((entry) => (applies(entry.name) ? { ...entry, off } : entry));
}

/** The names that a setting lists in any of these configurations. */
export function namesUnder(key: string, configs: Record<string, unknown>[]): string[] {
  return configs
    .flatMap((config) => config[key])
    .filter((name): name is string => typeof name === 'string');
}
