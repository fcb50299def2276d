import { describeCall } from '../call-name';
import { nameAttachment } from './attachment-name';
import { describeChange } from './changed-files';
import { headlineOf, passagesOf } from './draft-words';
import type { Row } from './rows';

/** All the text that a row can show, whether it is open or collapsed. */
export function textOf(row: Row, folder: string): string {
  return partsOf(row, folder).filter(Boolean).join('\n');
}

function partsOf(row: Row, folder: string): (string | null | undefined)[] {
  switch (row.kind) {
    case 'message': {
      const names = row.attachments.map((attachment) => nameAttachment(attachment, folder));
      return row.isDropped ? [] : [row.text, ...names];
    }
    case 'reply':
    case 'thought':
    case 'quote':
    case 'notice':
    case 'rewind':
      return [row.text];
    case 'plan':
      return row.steps.map(({ text }) => text);
    case 'tool': {
      const changes = row.diffs.flatMap(({ oldText, newText }) => [oldText, newText]);
      const files = row.changes?.files.map(describeChange) ?? [];
      return [describeCall(row.call, folder), ...changes, row.output, ...files];
    }
    case 'question':
      return [row.message, ...Object.values(row.values ?? {}).map(String)];
    case 'shell':
      return [row.command, row.output];
    case 'draft': {
      const passages = passagesOf(row).map(({ caption, text }) => `${caption}\n${text}`);
      return [`${headlineOf(row)} ${row.path}:${row.line}`, ...passages];
    }
    case 'ending':
      return [row.detail];
  }
}
