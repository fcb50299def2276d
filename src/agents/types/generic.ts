import path from 'node:path';
import type { ToolKind } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { quoteForShell } from '../../common/quote';
import type { Call } from '../../ledger/call';
import { editCall } from '../calls/edits';
import {
  inputText,
  otherCall,
  pathSchema,
  readCall,
  searchCall,
  shellCall,
  UNKNOWN_TOOL,
  type Meaning,
} from '../calls/tools';
import { isObject } from '../json';
import { diffsOf, type ToolReport } from '../turn/report';
import type { AgentType } from './agent-type';

const pathsSchema = z.array(pathSchema).min(1);
const commandSchema = z.object({
  command: z.string(),
  args: z.array(z.string()).default([]),
  cwd: pathSchema.optional(),
  workdir: pathSchema.optional(),
});
const searchSchema = z.object({ pattern: z.string().optional(), glob: z.string().optional() });
const fetchSchema = z.object({ url: z.string() });

export const KIND_MEANINGS: Partial<Record<ToolKind, Meaning>> = {
  execute: 'Bash',
  read: 'Read',
  search: 'Read',
  edit: 'Edit',
  delete: 'Edit',
  move: 'Edit',
  fetch: 'WebFetch',
};

/** Any ACP agent. Nothing can force it to ask, so Quipu gates only what it asks about. */
export const generic: AgentType = { args: [], nameCall: nameByKind };

/** Names a call by what ACP itself defines, and by the few input fields that agents agree on. */
export function nameByKind(report: ToolReport, folder: string): Call {
  const name = report.name ?? report.title ?? UNKNOWN_TOOL;
  const meantAs = report.kind && KIND_MEANINGS[report.kind];
  return understand(report, folder) ?? otherCall(name, report.input, meantAs);
}

function understand(report: ToolReport, folder: string): Call | undefined {
  const paths = pathsOf(report, folder);
  switch (report.kind) {
    case 'execute': {
      // A parse that fails is slow, and many calls come without an input.
      const input = isObject(report.input) ? commandSchema.safeParse(report.input).data : undefined;
      const line = input && [input.command, ...input.args.map(quoteForShell)].join(' ');
      return line === undefined ? undefined : shellCall(folder, line, input?.cwd ?? input?.workdir);
    }
    case 'read':
      return paths && readCall(folder, paths);
    case 'search': {
      const input = searchSchema.safeParse(report.input ?? {}).data;
      return paths && input && searchCall(folder, paths, input);
    }
    case 'edit':
    case 'delete':
    case 'move':
      return paths && changeOf(report, paths, folder);
    case 'fetch': {
      const input = fetchSchema.safeParse(report.input).data;
      return input && { kind: 'fetch', url: input.url };
    }
    default:
      return undefined;
  }
}

/** Without a diff, only its kind and input tell one change to a file from another. */
function changeOf(report: ToolReport, paths: string[], folder: string): Call {
  const diffs = diffsOf(report, folder);
  if (diffs.length > 0) {
    return editCall(diffs, paths);
  }
  const detail = `${report.kind ?? ''} ${inputText(report.input)}`.trim();
  return { kind: 'edit', paths, diffs, ...(detail !== 'edit' && { detail }) };
}

/** Every path that the report mentions, so that a harmless one cannot stand in for another. */
function pathsOf({ locations, content, input }: ToolReport, folder: string): string[] | undefined {
  const changed = content.filter((item) => item.type === 'diff').map((diff) => diff.path);
  const given = isObject(input)
    ? [input.path, input.paths, input.file_path, input.filePath].flat()
    : [];
  const mentioned = [...locations, ...changed, ...given].filter((file) => file !== undefined);
  const paths = pathsSchema.safeParse(mentioned).data;
  return paths && [...new Set(paths.map((file) => path.resolve(folder, file)))];
}
