import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { planStepSchema } from '../../ledger/verbs';
import { patchCall } from '../calls/apply-patch';
import { editCall, replaceDiff, writeDiff } from '../calls/edits';
import {
  globSchema,
  internalTools,
  nameTool,
  otherCall,
  pathSchema,
  readCall,
  searchCall,
  shellCall,
  tool,
  UNKNOWN_TOOL,
  type Tools,
} from '../calls/tools';
import type { ToolReport } from '../turn/report';
import type { AgentType, GateContext, Gating } from './agent-type';
import { section, userConfig } from './user-config';

const TOOLS: Tools = {
  bash: tool(z.object({ command: z.string(), workdir: pathSchema.optional() }), (input, folder) =>
    shellCall(folder, input.command, input.workdir),
  ),
  read: tool(z.object({ filePath: pathSchema }), (input, folder) =>
    readCall(folder, [input.filePath]),
  ),
  grep: tool(
    z.object({ pattern: z.string(), path: pathSchema.optional(), include: globSchema.optional() }),
    ({ path, pattern, include }, folder) => searchCall(folder, path, { pattern, glob: include }),
  ),
  glob: tool(z.object({ pattern: globSchema, path: pathSchema.optional() }), (input, folder) =>
    searchCall(folder, input.path, { glob: input.pattern }),
  ),
  write: tool(z.object({ filePath: pathSchema, content: z.string() }), (input, folder) =>
    editCall([writeDiff(folder, input.filePath, input.content)]),
  ),
  edit: tool(
    z.object({
      filePath: pathSchema,
      oldString: z.string(),
      newString: z.string(),
      replaceAll: z.boolean().optional(),
    }),
    ({ filePath, oldString: oldText, newString: newText, replaceAll: isEverywhere }, folder) =>
      editCall([replaceDiff(folder, filePath, { oldText, newText, isEverywhere })]),
  ),
  apply_patch: tool(z.object({ patchText: z.string() }), (input, folder) =>
    patchCall(input.patchText, folder),
  ),
  webfetch: tool(z.object({ url: z.string() }), ({ url }) => ({ kind: 'fetch', url })),
  ...internalTools('todowrite', 'todoread'),
};

const PERMISSION = {
  '*': 'ask',
  // A subagent's requests never reach the client, so its turn would hang.
  task: 'deny',
  // Both switch to another of OpenCode's agents, which does not ask.
  plan_enter: 'deny',
  plan_exit: 'deny',
};

const todosSchema = z.object({
  todos: z.array(z.object({ content: z.string(), status: z.string() })),
});

/**
 * OpenCode names the tool only in a call's first title, and sends the input in an update that may
 * follow the request. It asks twice about a place outside the folder; both name the same call.
 */
export const opencode: AgentType = {
  args: ['acp'],
  gate,
  lacksInput,
  nameCall: (report, folder) =>
    report.firstTitle === undefined || lacksInput(report)
      ? otherCall(report.firstTitle ?? report.title ?? UNKNOWN_TOOL, report.input)
      : nameTool(TOOLS, report.firstTitle, report.input, folder),
  planOf: ({ firstTitle, input }) => {
    const todos = firstTitle === 'todowrite' ? todosSchema.safeParse(input).data?.todos : undefined;
    // A plan has no place for a cancelled to-do.
    return todos?.flatMap(
      ({ content, status }) => planStepSchema.safeParse({ text: content, status }).data ?? [],
    );
  },
};

/** An agent of Quipu's own, under a name that no other configuration can know and loosen. */
function gate({ env }: GateContext): Gating {
  const name = `quipu-${randomUUID()}`;
  const config = userConfig(env, 'OPENCODE_CONFIG_CONTENT');
  const agent = {
    ...section(config, 'agent'),
    [name]: { mode: 'primary', permission: PERMISSION },
  };
  return {
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, default_agent: name, agent }) },
    mode: name,
  };
}

function lacksInput({ status }: ToolReport): boolean {
  return status === 'pending';
}
