import { createPatch } from 'diff';
import { fenced } from '../../common/fenced';
import type { Diff } from '../../ledger/call';
import { describeCall, shorten } from '../../ledger/call-name';
import { nameAttachment } from '../../ledger/folds/attachment-name';
import { describeChange } from '../../ledger/folds/changed-files';
import { headlineOf, passagesOf } from '../../ledger/folds/draft-words';
import { describeSender } from '../../ledger/folds/guest-words';
import { describeFlag } from '../../ledger/folds/note-words';
import type {
  DraftRow,
  FileChanges,
  MessageRow,
  QuestionRow,
  Row,
  ToolRow,
} from '../../ledger/folds/rows';
import { newestFirst } from '../../ledger/pages';
import { withFlags } from '../knowledge/flagging';
import type { RoomParts } from '../parts';
import { inert } from './inert-markdown';
import { settingOf, type Setting } from './setting';

const STEP_MARKS = { pending: '○', in_progress: '◐', completed: '✓' };
const DIFF_LIMIT_MS = 1000;

/** The live conversation. Messages and replies stay Markdown, and calls and outputs are fenced. */
export async function exportMarkdown(parts: RoomParts, scope: string): Promise<string> {
  const { ledger } = parts;
  const setting = settingOf(parts, scope);
  const { title = 'Conversation', agentName, member } = setting;
  const rows: Row[] = [];
  for await (const row of newestFirst(ledger.store, scope)) {
    const isUnsent = row.kind === 'message' && (row.isDropped || row.isQueued);
    if (!isUnsent && !row.isRewound) {
      rows.push(row);
    }
  }

  const blocks = [`# ${title}`];
  let lastSpeaker: string | undefined;
  for (const row of await withFlags(parts, scope, rows.reverse())) {
    const speaker = speakerOf(row, member) ?? agentName;
    const own = blocksOf(row, setting).filter(Boolean);
    if (own.length > 0 && speaker !== lastSpeaker) {
      blocks.push(`## ${speaker}, ${stampOf(row.position)}`);
      lastSpeaker = speaker;
    }
    blocks.push(...own);
  }
  return `${inert(blocks.join('\n\n'))}\n`;
}

/** Undefined for the conversation's own agent. */
function speakerOf(row: Row, member: string | undefined): string | undefined {
  if (row.kind === 'message') {
    return describeSender(row, member) ?? 'You';
  }
  return row.kind === 'shell' ? (member ?? 'You') : undefined;
}

function blocksOf(row: Row, { folder, member }: Setting): string[] {
  switch (row.kind) {
    case 'message':
      return messageBlocks(row, folder);
    case 'reply':
      return [row.text.trim()];
    case 'thought':
      return [quoted(`**Thought**\n\n${row.text.trim()}`)];
    case 'quote':
      return [quoted(`**Reported as the user’s words**\n\n${row.text.trim()}`)];
    case 'plan':
      return [row.steps.map(({ status, text }) => `- ${STEP_MARKS[status]} ${text}`).join('\n')];
    case 'tool':
      return toolBlocks(row, folder);
    case 'question':
      return questionBlocks(row);
    case 'shell': {
      const status = row.end?.exitCode ?? row.end?.outcome ?? 'running';
      return [`**Command** (${status})`, fenced(`$ ${row.command}\n${row.output}`, 'console')];
    }
    case 'draft':
      return draftBlocks(row, member);
    case 'notice':
    case 'rewind':
      return [quoted(row.text)];
    case 'ending': {
      const outcome = row.outcome === 'replied' ? '' : `The turn ended: ${row.outcome}.`;
      const flags = row.staleFlags?.map((flag) => `⚠️ ${describeFlag(flag, stampOf(flag))}`) ?? [];
      return [`${outcome} ${row.detail ?? ''}`.trim(), ...flags].map(quoted);
    }
  }
}

function messageBlocks({ text, attachments }: MessageRow, folder: string): string[] {
  const names = attachments.map((each) => `- Attached: ${nameAttachment(each, folder)}`);
  return [text.trim(), names.join('\n')];
}

function toolBlocks({ call, status, diffs, output, changes }: ToolRow, folder: string): string[] {
  return [
    `**Tool call** (${status})`,
    fenced(describeCall(call, folder)),
    ...diffs.map((diff) => fenced(unifiedDiff(diff, folder), 'diff')),
    output && fenced(output),
    ...(changes ? changeBlocks(changes) : []),
  ];
}

function changeBlocks({ files, count }: FileChanges): string[] {
  const lines = files.map(
    (file) => `${file.isUncertain ? 'probably ' : ''}${describeChange(file)}`,
  );
  const rest = count > files.length ? [`and ${count - files.length} more`] : [];
  return ['**Changed files**', fenced([...lines, ...rest].join('\n'))];
}

function draftBlocks(row: DraftRow, member: string | undefined): string[] {
  return [
    `**${headlineOf(row)}**`,
    fenced(`${row.path}:${row.line}`),
    ...passagesOf(row, member).flatMap(({ caption, text }) => [`${caption}:`, fenced(text)]),
  ];
}

function questionBlocks({ message, status, fields, values = {} }: QuestionRow): string[] {
  const given = new Map(Object.entries(values));
  const answers = fields
    .filter(({ name }) => given.has(name))
    .map(({ name, title }) => `- ${title}: ${String(given.get(name))}`);
  return [`**Question** (${status})`, quoted(message), answers.join('\n')];
}

function unifiedDiff({ path, oldText, newText }: Diff, folder: string): string {
  const name = shorten(path, folder);
  const patch = createPatch(name, oldText ?? '', newText, '', '', { timeout: DIFF_LIMIT_MS });
  return patch?.slice(patch.indexOf('--- ')) ?? `The change to ${name} is too large to show.`;
}

function stampOf({ time }: { time: number }): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

function quoted(text: string): string {
  return text && text.replace(/^/gm, '> ');
}
