import { statSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'shell-quote';
import type { Call } from '../../ledger/call';
import { encodeLine, hasStrayBytes } from '../../ledger/files/stray-bytes';
import { realPath } from '../permissions/real-path';

const MOST_WORDS = 100;
const MOST_NAMED_FILES = 20;
const SAMPLE_SIZE = 40;
/** Leaves room for lines that a shell's quoting has changed. */
const SPELLED_SHARE = 0.8;

/** The real paths that a call names. For a command, those of its words that are files now. */
export function filesOf(call: Call, folder: string): string[] {
  switch (call.kind) {
    case 'read':
      return call.paths.map((file) => realPath(file));
    case 'edit':
      // A tool may write through a link, or replace it.
      return [...new Set(call.paths.flatMap((file) => [realPath(file), ownPath(file)]))];
    case 'shell': {
      const files = wordsOf(call.command).map((word) => path.resolve(call.cwd ?? folder, word));
      const named = new Set(files.filter(isFile).map((file) => realPath(file)));
      return [...named].slice(0, MOST_NAMED_FILES);
    }
    default:
      return [];
  }
}

/** Whether a call says which file it is about, as far as can be told without running it. */
export function mentions(call: Call, file: string): boolean {
  const name = path.basename(file).replace(/[^\w]/g, (character) => `\\${character}`);
  return call.kind === 'shell' && new RegExp(`(?<![\\w.-])${name}(?![\\w.-])`).test(call.command);
}

/** The text that a call brings along for a file. */
export function textFor(call: Call, file: string): string {
  if (call.kind === 'edit') {
    const brought = call.isReplacement ? [] : call.diffs;
    const own = brought.filter((diff) => [realPath(diff.path), diff.path].includes(file));
    return own.map(({ newText }) => newText).join('\n');
  }
  return call.kind === 'shell' ? call.command : '';
}

/** Whether a text holds about all of these lines, as a read's output does, or a whole write. */
export function spellsOut(text: string, lines: string[]): boolean {
  const telling = lines.map((line) => line.trim()).filter(Boolean);
  const stride = Math.ceil(telling.length / SAMPLE_SIZE);
  const sample = telling.filter((_, index) => index % stride === 0);
  const found = sample.filter((line) => text.includes(asPrinted(line)));
  return found.length > 0 && found.length >= sample.length * SPELLED_SHARE;
}

/** Agents read bytes that are not UTF-8 as U+FFFD. */
function asPrinted(line: string): string {
  return hasStrayBytes(line) ? encodeLine(line).toString() : line;
}

/** The real path of a link itself. */
function ownPath(file: string): string {
  const real = realPath(file);
  const own = path.join(realPath(path.dirname(file)), path.basename(file));
  // Where case does not count, another spelling is the same file.
  return own.toLowerCase() === real.toLowerCase() ? real : own;
}

function wordsOf(command: string): string[] {
  try {
    const words = parse(command).filter((word) => typeof word === 'string');
    return words.slice(0, MOST_WORDS);
  } catch {
    return [];
  }
}

function isFile(file: string): boolean {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
