import * as z from 'zod';
import { optional } from '../acp/lenient';
import type { ToolReport } from '../turn/report';
import type { Delegation } from './subagents';

const TOOLS: unknown[] = ['Agent', 'Task'];

const metaSchema = z.object({
  subagent: optional(z.boolean()),
  toolName: optional(z.string()),
  toolResponse: optional(z.object({ status: z.string() })),
});

const inputSchema = z.object({
  subagent_type: optional(z.string()),
  description: optional(z.string()),
  run_in_background: optional(z.boolean()),
});

/** Claude Code delegates by a call of its Agent tool, which used to be named Task. */
export function claudeSubagent(report: ToolReport): Delegation | undefined {
  const meta = metaSchema.safeParse(report.meta.claudeCode ?? {}).data;
  if (!meta?.subagent && !TOOLS.includes(report.name ?? meta?.toolName)) {
    return undefined;
  }
  const input = inputSchema.safeParse(report.input).data;
  return {
    kind: input?.subagent_type,
    task: input?.description,
    isDetached:
      input?.run_in_background === true || meta?.toolResponse?.status === 'async_launched',
  };
}
