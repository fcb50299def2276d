import path from 'node:path';
import { z } from 'zod';
import { patchCall } from '../calls/apply-patch';
import { editCall, replaceDiff, writeDiff } from '../calls/edits';
import {
  globSchema,
  internalTools,
  nameTool,
  pathSchema,
  readCall,
  searchCall,
  shellCall,
  tool,
  type Tools,
} from '../calls/tools';
import { parseJson } from '../json';
import type { AgentType, GateContext, Gating, HookDialect } from './agent-type';
import { nameByKind } from './generic';

const placesSchema = z.union([pathSchema, z.array(pathSchema)]).optional();

const shell = tool(z.object({ command: z.string() }), ({ command }, folder) =>
  shellCall(folder, command),
);
/** Older versions name the place `path`, and a search of it must not pass for one of the folder. */
const places = { paths: placesSchema, path: z.never().optional() };
const grep = tool(
  z.object({ pattern: z.string(), glob: globSchema.optional(), ...places }),
  (input, folder) => searchCall(folder, input.paths, input),
);

const TOOLS: Tools = {
  bash: shell,
  powershell: shell,
  view: tool(z.object({ path: pathSchema }), (input, folder) => readCall(folder, [input.path])),
  grep,
  rg: grep,
  glob: tool(z.object({ pattern: globSchema, ...places }), (input, folder) =>
    searchCall(folder, input.paths, { glob: input.pattern }),
  ),
  create: tool(z.object({ path: pathSchema, file_text: z.string() }), (input, folder) =>
    editCall([writeDiff(folder, input.path, input.file_text)]),
  ),
  edit: tool(
    z.object({ path: pathSchema, old_str: z.string(), new_str: z.string().default('') }),
    ({ path: file, old_str: oldText, new_str: newText }, folder) =>
      editCall([replaceDiff(folder, file, { oldText, newText })]),
  ),
  apply_patch: tool(z.string(), patchCall),
  // Copilot keeps its to-dos in a database of the session's own. These two words reach other files.
  sql: tool(
    z.object({
      query: z.string().refine((query) => !/\b(attach|vacuum)\b/i.test(query)),
      database: z.literal('session').optional(),
    }),
    () => ({ kind: 'internal', name: 'sql' }),
  ),
  ...internalTools('report_intent', 'read_bash', 'list_bash', 'read_agent', 'list_agents'),
};

const hookSchema = z.object({ toolName: z.string(), toolArgs: z.unknown().optional() });

/** Copilot never asks about reads, so a plugin's hook asks instead. Its "allow" is final. */
export const copilot: AgentType = { args: ['--acp'], gate, nameCall: nameByKind };

export const copilotHook: HookDialect = {
  read: (message, folder) => {
    const { toolName, toolArgs } = hookSchema.parse(message);
    const input = typeof toolArgs === 'string' ? (parseJson(toolArgs) ?? toolArgs) : toolArgs;
    return { type: 'call', input, call: nameTool(TOOLS, toolName, input, folder) };
  },
  print: (answer) =>
    answer.allow
      ? { permissionDecision: 'allow' }
      : { permissionDecision: 'deny', permissionDecisionReason: answer.reason },
};

async function gate({ writeFile, openHook }: GateContext): Promise<Gating> {
  const { command, timeoutSeconds } = await openHook(copilotHook);
  const hook = { type: 'command', bash: command, powershell: command, timeoutSec: timeoutSeconds };
  await writeFile('hooks.json', JSON.stringify({ version: 1, hooks: { preToolUse: [hook] } }));
  const plugin = { name: 'quipu-gate', version: '1.0.0', hooks: 'hooks.json' };
  const manifest = await writeFile('plugin.json', JSON.stringify(plugin));
  return {
    args: ['--plugin-dir', path.dirname(manifest)],
    mode: 'https://agentclientprotocol.com/protocol/session-modes#agent',
  };
}
