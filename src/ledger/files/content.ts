import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { sha256 } from '../hash';
import type { ChangedFile, Form } from './patches';
import type { Snapshot } from './snapshot';
import { decodeLine, encodeLine, hasStrayBytes, readable } from './stray-bytes';

/** A file as it merges. Only text has lines, and each keeps its own ending. */
export interface Content {
  form: Form;
  lines: string[];
}

export type Encoding = Extract<Form, { type: 'text' }>['encoding'];

export const UNKNOWN: Content = { form: { type: 'unknown' }, lines: [] };

/** A longer text is kept and merged as a whole, like a binary file. */
export const LONGEST_TEXT_BYTES = 1024 * 1024;

const MARKS: Record<Encoding, Buffer> = {
  utf8bom: Buffer.from([0xef, 0xbb, 0xbf]),
  utf16le: Buffer.from([0xff, 0xfe]),
  utf16be: Buffer.from([0xfe, 0xff]),
  utf8: Buffer.alloc(0),
};
const ENCODINGS = Object.keys(MARKS) as Encoding[];

/** One edit asks for the same file several times. */
let lastDecoded: { snapshot: Snapshot; content: Content } | undefined;

export function contentOf(snapshot: Snapshot): Content {
  if (snapshot.type !== 'file') {
    return { form: snapshot, lines: [] };
  }
  if (lastDecoded?.snapshot !== snapshot) {
    lastDecoded = { snapshot, content: contentOfFile(snapshot) };
  }
  return lastDecoded.content;
}

export function encodeText(lines: string[], encoding: Encoding): Buffer {
  const text = lines.join('');
  if (encoding === 'utf16le' || encoding === 'utf16be') {
    const body = Buffer.from(text, 'utf16le');
    return Buffer.concat([MARKS[encoding], encoding === 'utf16be' ? body.swap16() : body]);
  }
  const body = hasStrayBytes(text) ? lines.map(encodeLine) : [Buffer.from(text)];
  return Buffer.concat([MARKS[encoding], ...body]);
}

export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export function isSameContent(a: Content, b: Content): boolean {
  return (
    isDeepStrictEqual(a.form, b.form) &&
    a.lines.length === b.lines.length &&
    a.lines.every((line, index) => line === b.lines[index])
  );
}

export function changeBetween(before: Content, after: Content): ChangedFile['change'] {
  if (before.form.type === 'absent') {
    return 'created';
  }
  return after.form.type === 'absent' ? 'deleted' : 'modified';
}

/** Whether the ledger has all that it takes to put such a file on disk. */
export function canRestore({ type }: Form): boolean {
  return type !== 'unknown' && type !== 'huge';
}

/** The text, or some words in brackets that stand for what is not text. */
export function describeContent({ form, lines }: Content): string {
  switch (form.type) {
    case 'text':
      return readable(lines.join(''));
    case 'absent':
      return '(no file)\n';
    case 'unknown':
      return '(contents that were not kept)\n';
    case 'binary':
      return `(${form.size.toLocaleString('en')} bytes, SHA-256 ${form.blob.slice(0, 12)})\n`;
    case 'huge':
      return '(a file too large to keep)\n';
    case 'link':
      return `(a link to ${form.target})\n`;
  }
}

function contentOfFile({ bytes, mode }: Snapshot & { type: 'file' }): Content {
  const encoding = ENCODINGS.find((each) => startsWith(bytes, MARKS[each])) ?? 'utf8';
  const lines =
    bytes.length <= LONGEST_TEXT_BYTES
      ? decode(bytes.subarray(MARKS[encoding].length), encoding)
      : undefined;
  return lines
    ? { form: { type: 'text', encoding, mode }, lines }
    : { form: { type: 'binary', blob: sha256(bytes), size: bytes.length, mode }, lines: [] };
}

/** Undefined for what is not text. */
function decode(body: Buffer, encoding: Encoding): string[] | undefined {
  if (encoding === 'utf16le' || encoding === 'utf16be') {
    return body.length % 2 === 0 ? decodeUtf16(body, encoding === 'utf16be') : undefined;
  }
  if (body.includes(0)) {
    return undefined;
  }
  const text = body.toString();
  return isUtf8(body) && !hasStrayBytes(text)
    ? splitLines(text)
    : splitLines(body.toString('latin1')).map((line) => decodeLine(Buffer.from(line, 'latin1')));
}

function decodeUtf16(body: Buffer, isBigEndian: boolean): string[] | undefined {
  const text = (isBigEndian ? Buffer.from(body).swap16() : body).toString('utf16le');
  // Canonical JSON has no form for half of a surrogate pair.
  return /[\0\p{Surrogate}]/u.test(text) ? undefined : splitLines(text);
}

function startsWith(bytes: Buffer, mark: Buffer): boolean {
  return mark.equals(bytes.subarray(0, mark.length));
}
