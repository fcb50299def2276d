import path from 'node:path';
import type { Finding } from '../../finding';
import type { Word } from '../command';
import type { Operands } from '../operands';
import { Arguments } from '../options';
import { filesEditedBySed } from './text-tools';

/** All the files that a command touches. */
interface Touched {
  edited: Word[];
  read?: Word[];
}

type Editor = (args: Word[], operands: Operands) => Touched | undefined;

const EDITORS = new Map(
  Object.entries<Editor>({
    mkdir: editsEach('-pv --parents --verbose'),
    touch: editsEach('-acm --no-create'),
    rm: (args, operands) =>
      args.some((word) => operands.isFolder(word))
        ? undefined
        : editsEach('-fv --force --verbose')(args, operands),
    cp: transfers('copy'),
    mv: transfers('move'),
    sed: (args) => {
      const files = filesEditedBySed(args);
      return files && { edited: files, read: files };
    },
  }),
);

/**
 * What allows a command that does no more than an agent's own editing tool could, if the rules allow
 * all of its files.
 */
export function allowedAsEdit(name: string, args: Word[], operands: Operands): Finding | undefined {
  const { edited = [], read = [] } = EDITORS.get(name)?.(args, operands) ?? {};
  const { files, surroundings } = operands;
  // A folder can carry links and denied names to a place where they have not been judged.
  const isPlain =
    [...edited, ...read].every((word) => operands.isKnown(word) && !isLink(word, operands)) &&
    read.every((word) => surroundings.typeOf(operands.pathOf(word)) === 'file');
  if (!isPlain) {
    return undefined;
  }
  const findings = [
    ...edited.map((word) => files.judge('Edit', operands.pathOf(word))),
    ...read.map((word) => files.judge('Read', operands.pathOf(word))),
  ];
  return findings.every(({ verdict }) => verdict === 'allow') ? findings[0] : undefined;
}

function editsEach(known: string): Editor {
  return (args) => {
    const parsed = new Arguments(args, known);
    return parsed.areKnown ? { edited: parsed.operands } : undefined;
  };
}

function transfers(kind: 'copy' | 'move'): Editor {
  return (args, operands) => {
    const parsed = new Arguments(args, '-fnpv --force --no-clobber --verbose');
    const sources = parsed.operands.slice(0, -1);
    const target = parsed.operands.at(-1);
    if (!parsed.areKnown || !target || sources.length === 0) {
      return undefined;
    }
    // An earlier part of the line may make a folder of a target that is not one now.
    const inside = sources.map(({ text }) => ({
      ...target,
      text: `${target.text}/${path.basename(text)}`,
    }));
    const written = operands.isFolder(target) ? inside : [target, ...inside];
    return { edited: kind === 'move' ? [...written, ...sources] : written, read: sources };
  };
}

/** Rules judge a link by its target, whereas `rm` and `mv` change the link itself. */
function isLink(word: Word, operands: Operands): boolean {
  const { realPath } = operands.surroundings;
  const file = operands.pathOf(word);
  return realPath(file) !== path.join(realPath(path.dirname(file)), path.basename(file));
}
