import path from 'node:path';
import { z } from 'zod';
import type { Call } from '../../ledger/call';
import { editCall } from '../calls/edits';
import {
  globSchema,
  otherCall,
  pathSchema,
  readCall,
  searchCall,
  shellCall,
  UNKNOWN_TOOL,
} from '../calls/tools';
import { isObject } from '../json';
import { diffsOf, type ToolReport } from '../turn/report';
import type { AgentType } from './agent-type';

const pathsSchema = z.array(pathSchema).min(1);
const commandSchema = z.object({ command: z.string(), cwd: pathSchema.optional() });
const searchSchema = z.object({ pattern: z.string().optional(), glob: globSchema.optional() });
const fetchSchema = z.object({ url: z.string() });

/** Any ACP agent. Nothing can force it to ask, so Quipu gates only what it asks about. */
export const generic: AgentType = { args: [], nameCall: nameByKind };

/** Names a call by what ACP itself defines, and by the few input fields that agents agree on. */
export function nameByKind(report: ToolReport, folder: string): Call {
  const name = report.name ?? report.title ?? UNKNOWN_TOOL;
  return understand(report, folder) ?? otherCall(name, report.input);
}

function understand(report: ToolReport, folder: string): Call | undefined {
  const paths = pathsOf(report, folder);
  switch (report.kind) {
    case 'execute': {
      const input = commandSchema.safeParse(report.input).data;
      return input && shellCall(folder, input.command, input.cwd);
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
      return paths && editCall(diffsOf(report, folder), paths);
    case 'fetch': {
      const input = fetchSchema.safeParse(report.input).data;
      return input && { kind: 'fetch', url: input.url };
    }
    default:
      return undefined;
  }
}

/** Every path that the report mentions, so that a harmless one cannot stand in for another. */
function pathsOf({ locations, content, input }: ToolReport, folder: string): string[] | undefined {
  const changed = content.filter((item) => item.type === 'diff').map((diff) => diff.path);
  const given = isObject(input) ? [input.path, input.file_path, input.filePath] : [];
  const mentioned = [...locations, ...changed, ...given].filter((file) => file !== undefined);
  const paths = pathsSchema.safeParse(mentioned).data;
  return paths && [...new Set(paths.map((file) => path.resolve(folder, file)))];
}
