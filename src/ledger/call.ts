import * as z from 'zod';

/** A change to one file. `oldText` is null for a new file; either text may be only an excerpt. */
export const diffSchema = z.object({
  path: z.string(),
  oldText: z.string().nullable(),
  newText: z.string(),
});

/**
 * What a tool call would do, in words that belong to no vendor. Paths are absolute.
 *
 * It holds all that decides the effect and nothing else (no ids, no prose from the model), so two
 * equal values are "the exact same call".
 */
export const callSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('shell'),
    command: z.string(),
    cwd: z.string().optional(),
    /** The agent asks to run it outside a sandbox of its own. */
    leavesSandbox: z.boolean().optional(),
    /** Present when it is not run by a POSIX shell, such as `powershell`. */
    shell: z.string().optional(),
    /** Present when Quipu itself is to keep it running, or to repeat it, as a watch. */
    watch: z
      .object({ lifetimeSeconds: z.number(), everySeconds: z.number().optional() })
      .optional(),
  }),
  z.object({ kind: z.literal('read'), paths: z.array(z.string()) }),
  z.object({
    kind: z.literal('search'),
    paths: z.array(z.string()),
    /** What to look for inside files. Absent when only names are listed. */
    pattern: z.string().optional(),
    glob: z.string().optional(),
    /** What the tool leaves out by itself, in the way of ripgrep. When absent, nothing. */
    skips: z.object({ hidden: z.boolean(), ignoreFiles: z.array(z.string()) }).optional(),
  }),
  /** Writing, deleting and moving. */
  z.object({
    kind: z.literal('edit'),
    paths: z.array(z.string()),
    diffs: z.array(diffSchema),
    /** What the agent says it would do, where no diff shows it. */
    detail: z.string().optional(),
    /** Its diff may show the whole file, but it only replaces a part of what is there. */
    isReplacement: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('fetch'), url: z.string() }),
  /** An agent's own bookkeeping, such as its to-do list, which touches nothing of the user's. */
  z.object({ kind: z.literal('internal'), name: z.string() }),
  /** An MCP tool, named `mcp__server__tool`, or anything else. `input` is its arguments as text. */
  z.object({
    kind: z.literal('other'),
    name: z.string(),
    input: z.string(),
    /** Present when the tool is one of these, but its input was not understood. */
    meantAs: z.enum(['Bash', 'Read', 'Edit', 'WebFetch']).optional(),
  }),
]);

export type Diff = z.infer<typeof diffSchema>;
export type Call = z.infer<typeof callSchema>;
