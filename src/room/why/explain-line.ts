import path from 'node:path';
import { counted } from '../../common/counted';
import { contentOf, LONGEST_TEXT_BYTES, splitLines } from '../../ledger/files/content';
import { withoutEnding } from '../../ledger/files/counterpart';
import { readable } from '../../ledger/files/stray-bytes';
import { readSnapshot } from '../files/read-snapshot';
import { realPath } from '../permissions/real-path';
import { note, stepsFor } from './line-steps';
import type { Sources } from './sources';
import type { LineAnswer, Step } from './views';

export interface LineQuestion {
  /** Absolute. */
  file: string;
  /** From 1. */
  line: number;
  /** What the asker sees, if that is not what is on disk. */
  text?: string;
}

const DENIED = 'The rules deny reading this file, so Quipu keeps no history of it.';
const IGNORED = 'This file is ignored or build output, so Quipu keeps no history of it.';
const ELSEWHERE = 'This file is outside the folders of the room and its agents.';
const TOO_LONG = `is larger than ${LONGEST_TEXT_BYTES / 1024 / 1024} MB, so it is not kept by line.`;

/** Throws if there is no such line. That Quipu does not know why it is there is an answer. */
export async function explainLine(sources: Sources, question: LineQuestion): Promise<LineAnswer> {
  const { line } = question;
  const file = realPath(question.file);
  const name = sources.checkouts.pathOf(file);
  if (
    (await sources.checkouts.isDenied(file)) ||
    (await sources.checkouts.isDenied(question.file))
  ) {
    return { path: name, line, steps: [note(DENIED)] };
  }
  const shown = path.basename(question.file);
  if (Buffer.byteLength(question.text ?? '') > LONGEST_TEXT_BYTES) {
    throw new Error(`${shown} ${TOO_LONG}`);
  }
  const lines = question.text === undefined ? readLines(file) : splitLines(question.text);
  const text = lines[line - 1];
  if (text === undefined) {
    throw new Error(`${shown} has ${counted(lines.length, 'line')}, so there is no line ${line}.`);
  }
  const steps =
    (await whyUntracked(sources, file)) ?? (await stepsFor(sources, name, lines, line - 1));
  return { path: name, line, text: readable(withoutEnding(text)), steps };
}

async function whyUntracked({ checkouts }: Sources, file: string): Promise<Step[] | undefined> {
  if (checkouts.folderAround(file) === undefined) {
    return [note(ELSEWHERE)];
  }
  return (await checkouts.tracks(file)) ? undefined : [note(IGNORED)];
}

function readLines(file: string): string[] {
  const { form, lines } = contentOf(readSnapshot(file));
  switch (form.type) {
    case 'text':
      return lines;
    case 'binary':
      throw new Error(
        `${file} ${form.size > LONGEST_TEXT_BYTES ? TOO_LONG : 'is binary, so it has no lines.'}`,
      );
    case 'huge':
      throw new Error(`${file} ${TOO_LONG}`);
    default:
      throw new Error(`There is no file ${file}.`);
  }
}
