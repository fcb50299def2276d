import path from 'node:path';
import canonicalize from 'canonicalize';
import * as z from 'zod';
import type { Call } from '../../ledger/call';

export const UNKNOWN_TOOL = 'Unknown tool';

/** Ripgrep's ignore files, from the weakest to the strongest. */
const IGNORE_FILES = ['.gitignore', '.ignore', '.rgignore'];

/** What `rg --hidden` leaves out. */
export const IGNORED_ONLY: Query['skips'] = { hidden: false, ignoreFiles: IGNORE_FILES };

/** The tool of the rules that one of an agent's own amounts to. */
export type Meaning = NonNullable<Extract<Call, { kind: 'other' }>['meantAs']>;

type Query = Omit<Extract<Call, { kind: 'search' }>, 'kind' | 'paths'>;

export interface Tool {
  meantAs?: Meaning;
  /** Names a call from its input, or gives undefined if it does not understand it. */
  understand: (input: unknown, folder: string) => Call | undefined;
}

/** An agent's tools by their own names. */
export type Tools = Record<string, Tool>;

/**
 * A path that every tool reads alike. Some expand `~`, variables or URLs, some trim or unquote, and
 * `name/..` leads elsewhere if `name` is a link. Any of those could pass for a file in the folder.
 */
export const pathSchema = z
  .string()
  .min(1)
  .refine((text) => !/^[\s~$%@"']|^\w{2,}:|\s$/.test(text))
  .refine((text) => !/(^|[\\/])\.\.([\\/]|$)/.test(text.replace(/^(\.\.?([\\/]|$))+/, '')));

const commandSchema = z.object({ command: z.string() });

export function tool<Input>(
  meantAs: Meaning | undefined,
  schema: z.ZodType<Input>,
  name: (input: Input, folder: string) => Call | undefined,
): Tool {
  return {
    meantAs,
    understand: (input, folder) => {
      const parsed = schema.safeParse(input);
      return parsed.success ? name(parsed.data, folder) : undefined;
    },
  };
}

export const fetchTool = tool('WebFetch', z.object({ url: z.string() }), ({ url }) => ({
  kind: 'fetch',
  url,
}));

/** Tools that touch only the agent's own state, whatever their input. */
export function internalTools(...names: string[]): Tools {
  return Object.fromEntries(
    names.map((name) => [name, { understand: () => ({ kind: 'internal', name }) }]),
  );
}

export function nameTool(tools: Tools, name: string, input: unknown, folder: string): Call {
  const known = Object.hasOwn(tools, name) ? tools[name] : undefined;
  return known?.understand(input, folder) ?? otherCall(name, input, known?.meantAs);
}

/** A command that is not understood goes by its line, so that a deny rule can still meet it. */
export function otherCall(name: string, input: unknown, meantAs?: Meaning): Call {
  const mayHaveLine = meantAs === 'Bash' && input !== undefined;
  const command = mayHaveLine ? commandSchema.safeParse(input).data?.command : undefined;
  return {
    kind: 'other',
    name: command ?? name,
    input: inputText(input),
    ...(meantAs && { meantAs }),
  };
}

/** Keys are sorted, so that the same arguments always make the same call. */
export function inputText(input: unknown): string {
  const text = typeof input === 'string' ? input : (canonicalize(input ?? {}) ?? '');
  return text === '{}' ? '' : text;
}

/** `shell` names one that is not a POSIX shell. */
export function shellCall(folder: string, command: string, directory = '.', shell?: string): Call {
  const cwd = path.resolve(folder, directory);
  return {
    kind: 'shell',
    command,
    ...(cwd !== path.resolve(folder) && { cwd }),
    ...(shell !== undefined && { shell }),
  };
}

/** The `shell` of an agent that runs its commands in PowerShell on Windows. */
export function nativeShell(): string | undefined {
  return process.platform === 'win32' ? 'powershell' : undefined;
}

export function readCall(folder: string, files: string[]): Call {
  return { kind: 'read', paths: files.map((file) => path.resolve(folder, file)) };
}

/** A search that names no place is of the whole folder. */
export function searchCall(
  folder: string,
  places: string | string[] | undefined,
  { pattern, glob, skips }: Query,
): Call {
  const named = [places ?? []].flat();
  return {
    kind: 'search',
    paths: (named.length > 0 ? named : ['.']).map((place) => path.resolve(folder, place)),
    ...(pattern === undefined ? {} : { pattern }),
    ...(glob === undefined ? {} : { glob }),
    ...(skips && { skips }),
  };
}

/**
 * For a tool that runs ripgrep in the folder. That reads a glob with a slash from the folder, and
 * a `Call` reads it from the place of the search, so where the two differ it must narrow nothing.
 */
export function searchFromFolder(
  folder: string,
  places: string | string[] | undefined,
  query: Query,
): Call {
  const isElsewhere = [places ?? []]
    .flat()
    .some((place) => path.resolve(folder, place) !== path.resolve(folder));
  const isAnchored = query.glob?.replace(/^!?\*\*\//, '').includes('/');
  return searchCall(folder, places, isElsewhere && isAnchored ? { ...query, glob: '*' } : query);
}
