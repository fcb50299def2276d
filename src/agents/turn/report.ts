import path from 'node:path';
import type { ToolCallContent, ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { Diff } from '../../ledger/call';
import { isObject } from '../json';

/** All that an agent has said about one call over ACP. */
export interface ToolReport {
  id: string;
  status: NonNullable<ToolCallUpdate['status']>;
  name?: string;
  kind?: ToolKind;
  title?: string;
  /** The title that the call was announced with. Later ones may be the model's own words. */
  firstTitle?: string;
  input?: unknown;
  output?: unknown;
  locations: string[];
  content: ToolCallContent[];
  meta: Record<string, unknown>;
  /** Output that came in pieces, as Codex sends that of a command. */
  streamed: string;
}

const MAX_STREAMED_LENGTH = 4_000_000;

const deltaSchema = z.object({ data: z.string() }).optional();
const wrappedOutputSchema = z.union([
  z.object({ content: z.string() }).transform(({ content }) => content),
  z.object({ output: z.string() }).transform(({ output }) => output),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.strictObject({ exit_code: z.number() }).transform(() => ''),
]);

export function emptyReport(id: string): ToolReport {
  return { id, status: 'pending', locations: [], content: [], meta: {}, streamed: '' };
}

/** Agents repeat fields as empty, so nothing empty replaces what is known. */
export function withUpdate(report: ToolReport, update: ToolCallUpdate): ToolReport {
  const delta = deltaSchema.safeParse(update._meta?.terminal_output_delta).data?.data ?? '';
  return {
    ...report,
    status: update.status ?? report.status,
    name: update.name ?? report.name,
    kind: update.kind ?? report.kind,
    title: isEmpty(update.title) ? report.title : (update.title ?? undefined),
    input: isEmpty(update.rawInput) ? (report.input ?? update.rawInput) : update.rawInput,
    output: update.rawOutput ?? report.output,
    locations: update.locations?.length
      ? update.locations.map((location) => location.path)
      : report.locations,
    content: update.content?.length ? update.content : report.content,
    meta: { ...report.meta, ...update._meta },
    streamed: withDelta(report.streamed, delta),
  };
}

/** The call as a permission request sees it. A request often repeats only part of the input. */
export function withRequest(report: ToolReport, request: ToolCallUpdate): ToolReport {
  const rawInput =
    isObject(report.input) && isObject(request.rawInput)
      ? { ...report.input, ...request.rawInput }
      : request.rawInput;
  return withUpdate(report, { ...request, rawInput, status: report.status });
}

export function textOf(content: ToolCallContent[]): string {
  return content
    .flatMap((item) =>
      item.type === 'content' && item.content.type === 'text' ? [item.content.text] : [],
    )
    .join('\n');
}

export function diffsOf({ content }: ToolReport, folder: string): Diff[] {
  return content
    .filter((item) => item.type === 'diff')
    .map((diff) => ({
      path: path.resolve(folder, diff.path),
      oldText: diff._meta?.kind === 'add' ? null : (diff.oldText ?? null),
      newText: diff.newText,
    }));
}

/** The plainest form of a finished call's output. Claude wraps its `content` in Markdown. */
export function outputOf({ streamed, output, content }: ToolReport): string {
  if (streamed !== '') {
    return streamed;
  }
  if (typeof output === 'string') {
    return output;
  }
  const text = textOf(content);
  if (text !== '' || isEmpty(output)) {
    return text;
  }
  return wrappedOutputSchema.safeParse(output).data ?? JSON.stringify(output);
}

/** No limit on one message bounds a command that prints for ever. */
function withDelta(streamed: string, delta: string): string {
  if (streamed.length > MAX_STREAMED_LENGTH) {
    return streamed;
  }
  const longer = streamed + delta;
  return longer.length > MAX_STREAMED_LENGTH
    ? `${longer.slice(0, MAX_STREAMED_LENGTH)}\n(The rest of the output was not kept.)`
    : longer;
}

function isEmpty(value: unknown): boolean {
  return isObject(value) ? Object.keys(value).length === 0 : (value ?? '') === '';
}
