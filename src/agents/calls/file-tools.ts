import * as z from 'zod';
import { isObject } from '../json';
import { asReplacement, editCall, replaceDiff, writeDiff } from './edits';
import { pathSchema, readCall, searchCall, tool, type Tool } from './tools';

// The tools for files that several agents have, each under its own names for the input's fields.

const readSchema = z.object({ file: pathSchema });
const writeSchema = readSchema.extend({ text: z.string() });
const replaceSchema = readSchema.extend({
  oldText: z.string(),
  newText: z.string(),
  isEverywhere: z.boolean().optional(),
});

/** The agent's name for each field. */
type Names<Schema extends z.ZodType> = Record<keyof z.infer<Schema>, string>;

export function readTool(names: Names<typeof readSchema>): Tool {
  return tool('Read', renamed(readSchema, names), ({ file }, folder) => readCall(folder, [file]));
}

export function writeTool(names: Names<typeof writeSchema>): Tool {
  return tool('Edit', renamed(writeSchema, names), ({ file, text }, folder) =>
    editCall([writeDiff(folder, file, text)]),
  );
}

export function replaceTool(names: Names<typeof replaceSchema>): Tool {
  return tool('Edit', renamed(replaceSchema, names), ({ file, ...change }, folder) => {
    const call = editCall([replaceDiff(folder, file, change)]);
    return change.isEverywhere ? asReplacement(call) : call;
  });
}

export const globTool = tool(
  'Read',
  z.object({ pattern: z.string(), path: pathSchema.optional() }),
  ({ pattern, path }, folder) => searchCall(folder, path, { glob: pattern }),
);

function renamed<Input>(schema: z.ZodType<Input>, names: Record<string, string>): z.ZodType<Input> {
  return z.preprocess(
    (input) =>
      isObject(input)
        ? Object.fromEntries(Object.entries(names).map(([ours, theirs]) => [ours, input[theirs]]))
        : input,
    schema,
  );
}
