import { describeCall } from '../../ledger/call-name';
import { nameAttachment } from '../../ledger/folds/attachment-name';
import type { InheritedRow } from '../../ledger/inherited';
import type { Heirloom } from '../team/inheritance';

/** In characters. */
const LONGEST_TEXT = 8000;
const LONGEST_OUTPUT = 600;
/** However small the budget, it has room for this many texts. */
const FEWEST_TEXTS = 6;

/** One row, as a primer tells it. */
export interface Line {
  kind: InheritedRow['kind'];
  text: string;
  isCut: boolean;
  /** How many it names without their content. */
  attachments: number;
}

export async function* linesOf(
  story: AsyncIterable<Heirloom>,
  folder: string,
  budget: number,
): AsyncGenerator<Line> {
  for await (const { row } of story) {
    const line = lineOf(row, folder, budget);
    if (line) {
      yield line;
    }
  }
}

/** As JSON, text from a file or a web page cannot pass itself off as a line from the user. */
function lineOf(row: InheritedRow, folder: string, budget: number): Line | undefined {
  const fields = fieldsOf(row, folder);
  if (!fields) {
    return undefined;
  }
  const longest = Math.min(LONGEST_TEXT, Math.floor(budget / FEWEST_TEXTS));
  let isCut = false;
  for (const [name, text] of Object.entries(fields)) {
    const limit = name === 'output' ? Math.min(LONGEST_OUTPUT, longest) : longest;
    if (text.length > limit) {
      fields[name] = `${text.slice(0, limit)}… (cut)`;
      isCut = true;
    }
  }
  const attachments = row.kind === 'message' ? row.attachments.length : 0;
  return { kind: row.kind, text: JSON.stringify(fields), isCut, attachments };
}

function fieldsOf(row: InheritedRow, folder: string): Record<string, string> | undefined {
  switch (row.kind) {
    case 'message': {
      const { from, text, attachments } = row;
      const attached = attachments.map((each) => nameAttachment(each, folder)).join(', ');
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
