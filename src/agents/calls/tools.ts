import path from 'node:path';
import canonicalize from 'canonicalize';
import { z } from 'zod';
import type { Call } from '../../ledger/call';

export const UNKNOWN_TOOL = 'Unknown tool';

/** Names a call from its input, or gives undefined if it does not understand it. */
export type Tool = (input: unknown, folder: string) => Call | undefined;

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

/** A pattern for file names that cannot lead out of the folder that is searched. */
export const globSchema = z.string().refine((text) => !/(^|[{,\s])([\\/~]|\w:)|\.\./.test(text));

export function tool<Input>(
  schema: z.ZodType<Input>,
  name: (input: Input, folder: string) => Call | undefined,
): Tool {
  return (input, folder) => {
    const parsed = schema.safeParse(input);
    return parsed.success ? name(parsed.data, folder) : undefined;
  };
}

/** Tools that touch only the agent's own state, whatever their input. */
export function internalTools(...names: string[]): Tools {
  return Object.fromEntries(names.map((name) => [name, () => ({ kind: 'internal', name })]));
}

export function nameTool(tools: Tools, name: string, input: unknown, folder: string): Call {
  const named = Object.hasOwn(tools, name) ? tools[name]?.(input, folder) : undefined;
  return named ?? otherCall(name, input);
}

export function otherCall(name: string, input: unknown): Call {
  return { kind: 'other', name, input: inputText(input) };
}

/** Keys are sorted, so that the same arguments always make the same call. */
export function inputText(input: unknown): string {
  const text = typeof input === 'string' ? input : (canonicalize(input ?? {}) ?? '');
  return text === '{}' ? '' : text;
}

export function shellCall(folder: string, command: string, directory = '.'): Call {
  const cwd = path.resolve(folder, directory);
  return cwd === path.resolve(folder)
    ? { kind: 'shell', command }
    : { kind: 'shell', command, cwd };
}

export function readCall(folder: string, files: string[]): Call {
  return { kind: 'read', paths: files.map((file) => path.resolve(folder, file)) };
}

/** A search that names no place is of the whole folder. */
export function searchCall(
  folder: string,
  places: string | string[] | undefined,
  { pattern, glob }: { pattern?: string; glob?: string },
): Call {
  const named = [places ?? []].flat();
  return {
    kind: 'search',
    paths: (named.length > 0 ? named : ['.']).map((place) => path.resolve(folder, place)),
    ...(pattern === undefined ? {} : { pattern }),
    ...(glob === undefined ? {} : { glob }),
  };
}
