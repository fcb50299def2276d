import type { Attachment } from '../../ledger/attachment';
import { describeCall } from '../../ledger/call-name';
import { nameAttachment } from '../../ledger/folds/attachment-name';
import { PREVIEW_LENGTH } from '../../ledger/folds/turn-rows';
import type { InheritedRow } from '../../ledger/inherited';

/** In characters. */
const LONGEST_TEXT = 8000;
const LONGEST_OUTPUT = 600;
/** However small the budget, it has room for this many texts. */
const FEWEST_TEXTS = 6;
const CUT = '… (cut)';

/** One row, as a primer tells it. */
export interface Line {
  /** What it counts as. A `remark` is Quipu's own, such as that a turn has failed. */
  kind: 'message' | 'reply' | 'call' | 'remark';
  text: string;
  isCut: boolean;
  /** How many it names without their content. */
  attachments: number;
}

/** As JSON, text from a file or a web page cannot pass itself off as a line from the user. */
export function lineOf(row: InheritedRow, folder: string, budget: number): Line | undefined {
  const fields = fieldsOf(row, folder);
  if (!fields) {
    return undefined;
  }
  const longest = Math.min(LONGEST_TEXT, Math.floor(budget / FEWEST_TEXTS));
  const attached = row.kind === 'message' ? row.attachments : [];
  let isCut = attached.some(isPreview);
  for (const [name, text] of Object.entries(fields)) {
    const limit = name === 'output' ? Math.min(LONGEST_OUTPUT, longest) : longest;
    if (text.length > limit) {
      fields[name] = `${text.slice(0, limit)}${CUT}`;
      isCut = true;
    }
  }
  const attachments = attached.filter((attachment) => !('text' in attachment)).length;
  return { kind: kindOf(fields), text: JSON.stringify(fields), isCut, attachments };
}

function kindOf(fields: Record<string, string>): Line['kind'] {
  const has = (...names: string[]): boolean => names.some((name) => name in fields);
  if (has('user', 'from')) {
    return 'message';
  }
  if (has('you', 'plan', 'question')) {
    return 'reply';
  }
  return has('call', 'userRan') ? 'call' : 'remark';
}

function fieldsOf(row: InheritedRow, folder: string): Record<string, string> | undefined {
  switch (row.kind) {
    case 'message': {
      const { from, text, attachments } = row;
      const attached = attachments.map((each) => tellAttachment(each, folder)).join('\n\n');
      return { ...(from ? { from, text } : { user: text }), ...(attached && { attached }) };
    }
    case 'reply':
      return { you: row.text };
    case 'tool':
      return { call: describeCall(row.call, folder), status: row.status, output: row.output };
    case 'notice':
      return row.told && { ...row.told };
    case 'thought':
    case 'quote':
      return undefined;
  }
}

function tellAttachment(attachment: Attachment, folder: string): string {
  const name = nameAttachment(attachment, folder);
  return 'text' in attachment
    ? `${name}:\n${attachment.text}${isPreview(attachment) ? CUT : ''}`
    : name;
}

function isPreview(attachment: Attachment): boolean {
  return 'text' in attachment && attachment.text.length >= PREVIEW_LENGTH;
}
