import * as z from 'zod';
import { AgentError } from '../obstacle';

// The SDK checks what an agent asks and announces, but hands on its answers as they came.

export const greetingSchema = z
  .object({
    protocolVersion: z.number(),
    agentInfo: z.object({ version: z.string() }).nullish().catch(undefined),
    authMethods: z.array(z.object({ id: z.string(), name: z.string() })).nullish(),
  })
  .describe('initialize');

export const newSessionSchema = z.object({ sessionId: z.string() }).describe('session/new');

export const forkSchema = newSessionSchema.describe('session/fork');

export const promptAnswerSchema = z.object({ stopReason: z.string() }).describe('session/prompt');

export function checked<Answer>(schema: z.ZodType<Answer>, answer: unknown): Answer {
  const parsed = schema.safeParse(answer);
  if (!parsed.success) {
    const message = `The agent's answer to ${String(schema.description)} is not valid ACP:\n${z.prettifyError(parsed.error)}`;
    throw new AgentError({ kind: 'failed', message });
  }
  return parsed.data;
}
