import path from 'node:path';
import type { Call, Diff } from '../../ledger/call';
import { editCall, writeDiff } from './edits';
import { pathSchema } from './tools';

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOVE_HEADER = /^\*\*\* Move to: (.+)$/;

interface Section {
  action: string;
  file: string;
  movedTo?: string;
  lines: string[];
}

/**
 * Names a patch in the format of OpenAI's `apply_patch` tool, which three of the agents offer.
 * Their own parsers are lenient, so a line that might be a header to them is not understood here.
 */
export function patchCall(patch: string, folder: string): Call | undefined {
  const sections = parseSections(patch);
  if (!sections?.length) {
    return undefined;
  }
  const files = sections.flatMap(({ file, movedTo }) => (movedTo ? [file, movedTo] : [file]));
  if (!files.every((file) => pathSchema.safeParse(file).success)) {
    return undefined;
  }
  return editCall(
    sections.map((section) => diffOf(section, folder)),
    files.map((file) => path.resolve(folder, file)),
  );
}

function parseSections(patch: string): Section[] | undefined {
  const lines = patch.trim().split(/\r?\n/);
  if (lines.shift() !== '*** Begin Patch' || lines.pop() !== '*** End Patch') {
    return undefined;
  }
  const sections: Section[] = [];
  for (const line of lines) {
    const [, action, file] = FILE_HEADER.exec(line) ?? [];
    const movedTo = MOVE_HEADER.exec(line)?.[1];
    const section = sections.at(-1);
    if (action && file) {
      sections.push({ action, file, lines: [] });
    } else if (section && movedTo && !section.movedTo) {
      section.movedTo = movedTo;
    } else if (section && isBodyLine(line)) {
      section.lines.push(line);
    } else if (line !== '*** End of File') {
      return undefined;
    }
  }
  return sections;
}

function isBodyLine(line: string): boolean {
  return /^([ +-]|@@|$)/.test(line) && !/^[\s\u0085]*\*\*\* /.test(line);
}

function diffOf({ action, file, lines }: Section, folder: string): Diff {
  const newText = side(lines, '-');
  return action === 'Update'
    ? { path: path.resolve(folder, file), oldText: side(lines, '+'), newText }
    : writeDiff(folder, file, newText);
}

/** The hunks' text before or after the change. An `@@` line stays where it names a place. */
function side(lines: string[], otherSide: '+' | '-'): string {
  return lines
    .filter((line, index) => !line.startsWith(otherSide) && !(index === 0 && line === '@@'))
    .map((line) => `${line.startsWith('@@') ? line : line.slice(1)}\n`)
    .join('');
}
