import type { ContentBlock } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { planStepSchema } from '../../ledger/verbs';
import { isObject } from '../json';
import { listOf, optional } from './lenient';
import { commandsSchema } from './settings';

// The SDK parses each update twice, trying every kind in turn, which a burst of calls cannot
// afford. These schemas go by the tag, hold what Quipu reads, and forgive what the SDK's forgive.

const meta = optional(z.custom<Record<string, unknown>>(isObject));

/** Of a block that is not text, only the type is ever read. */
const blockSchema = z.custom<ContentBlock>(
  (block) => isObject(block) && typeof block[block.type === 'text' ? 'text' : 'type'] === 'string',
  'Expected a content block',
);

const callContentSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('content'), content: blockSchema }),
  z.object({
    type: z.literal('diff'),
    path: z.string(),
    oldText: optional(z.string().nullable()),
    newText: z.string(),
    _meta: meta,
  }),
  z.object({ type: z.literal('terminal'), terminalId: z.string() }),
]);

const callSchema = z.object({
  toolCallId: z.string(),
  title: optional(z.string()),
  name: optional(z.string()),
  kind: optional(
    z.enum([
      'read',
      'edit',
      'delete',
      'move',
      'search',
      'execute',
      'think',
      'fetch',
      'switch_mode',
      'other',
    ]),
  ),
  status: optional(z.enum(['pending', 'in_progress', 'completed', 'failed'])),
  content: optional(listOf(callContentSchema)),
  locations: optional(listOf(z.object({ path: z.string() }))),
  rawInput: z.unknown().optional(),
  rawOutput: z.unknown().optional(),
  _meta: meta,
});

const chunkSchema = z.object({
  sessionUpdate: z.enum(['user_message_chunk', 'agent_message_chunk', 'agent_thought_chunk']),
  content: blockSchema,
  messageId: optional(z.string()),
});

const updateSchema = z.discriminatedUnion('sessionUpdate', [
  chunkSchema,
  callSchema.extend({ sessionUpdate: z.literal('tool_call'), title: z.string() }),
  callSchema.extend({ sessionUpdate: z.literal('tool_call_update') }),
  z.object({
    sessionUpdate: z.literal('plan'),
    entries: listOf(z.object({ content: z.string(), status: planStepSchema.shape.status })),
  }),
  z.object({
    sessionUpdate: z.literal('usage_update'),
    used: z.number().nonnegative(),
    size: z.number().nonnegative(),
    cost: optional(z.object({ amount: z.number(), currency: z.string() })),
  }),
  z.object({
    sessionUpdate: z.literal('available_commands_update'),
    availableCommands: commandsSchema,
  }),
  z.object({ sessionUpdate: z.literal('current_mode_update'), currentModeId: z.string() }),
  z.object({
    sessionUpdate: z.literal('config_option_update'),
    configOptions: z.array(z.unknown()),
  }),
]);

const KINDS = new Set<unknown>(
  updateSchema.options.flatMap(({ shape: { sessionUpdate: tag } }): string[] =>
    'options' in tag ? tag.options : [tag.value],
  ),
);

export type Update = z.infer<typeof updateSchema>;
export type Chunk = z.infer<typeof chunkSchema>;

/** From a `session/update`. Undefined for a kind that Quipu does not use; throws if malformed. */
export function updateOf(params: unknown): Update | undefined {
  const update = isObject(params) ? params.update : undefined;
  if (isObject(update) && !KINDS.has(update.sessionUpdate)) {
    return undefined;
  }
  const parsed = updateSchema.safeParse(update);
  if (!parsed.success) {
    throw new Error(z.prettifyError(parsed.error));
  }
  return parsed.data;
}
