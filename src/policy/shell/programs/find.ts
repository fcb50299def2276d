import path from 'node:path';
import { pathBelow } from '../../path-below';
import { reach } from '../../search/reach';
import { UNKNOWN, type Word } from '../command';
import { nameMatcher } from '../glob';
import type { Operands } from '../operands';
import { orHere, type Program } from './program';

const PLAIN =
  /^(-(print0?|ls|prune|quit|empty|depth|xdev|mount|not|and|or|a|o|true|false|readable|writable|executable)|[!(),])$/;
const WITH_VALUE =
  /^-(i?name|i?path|i?wholename|i?regex|regextype|x?type|m(in|ax)depth|size|[acm](time|min)|newer(mt)?|perm|user|group|links|printf)$/;
const RUNS = /^-(exec|ok)(dir)?$/;
const WRITES = /^-(fprint[0f]?|fls)$/;
/** Tests that leave all the files of a folder, or nearly. */
const SWEEPING = /^-(type|m(in|ax)depth|depth|xdev|mount|print0?|delete)$/;

const MOST_FOUND = 2000;
const MOST_VISITED = 200_000;

interface Primary {
  name: string;
  values: Word[];
}

export const find: Program = async (args, { operands, run }) => {
  const start = args.findIndex(({ text }) => !/^-[HLPE]$/.test(text));
  const rest = start === -1 ? [] : args.slice(start);
  const end = rest.findIndex(({ text }) => /^[-!(]/.test(text));
  const roots = orHere(end === -1 ? rest : rest.slice(0, end));
  const primaries = readPrimaries(end === -1 ? [] : rest.slice(end));
  roots.forEach((root) => operands.list(root));

  const actions = primaries.filter(({ name }) => !PLAIN.test(name) && !WITH_VALUE.test(name));
  for (const action of actions) {
    const { name, values } = action;
    // Only the tests in front of an action narrow what it is done to.
    const tests = primaries.slice(0, primaries.indexOf(action));
    const followsLinks = args.some(({ text }) => text === '-L' || text === '-follow');
    if (name === '-delete') {
      const isSweeping = tests.every((test) => SWEEPING.test(test.name));
      for (const word of isSweeping ? roots : await predict(roots, tests, followsLinks, operands)) {
        await operands.remove(word);
      }
    } else if (RUNS.test(name)) {
      const found = await predict(roots, tests, followsLinks, operands);
      const words = values.flatMap((word) =>
        word.text === '{}'
          ? found
          : { ...word, isUnknown: word.text.includes('{}') || word.isUnknown },
      );
      await run(words, name.endsWith('dir') ? undefined : operands.cwd);
    } else {
      values.forEach((word) => operands.restrict('Edit', word));
      operands.mention({ text: name });
    }
  }
  return actions.length === 0 && !args.some(({ isUnknown }) => isUnknown);
};

function readPrimaries(words: Word[]): Primary[] {
  const primaries: Primary[] = [];
  for (let at = 0; at < words.length;) {
    const name = words[at++]?.text ?? '';
    if (RUNS.test(name)) {
      const end = words.findIndex(
        ({ text }, index) =>
          index >= at && (text === ';' || (text === '+' && words[index - 1]?.text === '{}')),
      );
      const stop = end === -1 ? words.length : end;
      primaries.push({ name, values: words.slice(at, stop) });
      at = stop + 1;
    } else {
      const takesValue = WITH_VALUE.test(name) || WRITES.test(name);
      primaries.push({ name, values: takesValue ? words.slice(at, ++at) : [] });
    }
  }
  return primaries;
}

/** What would be found, where that follows from names and types alone. */
async function predict(
  roots: Word[],
  tests: Primary[],
  followsLinks: boolean,
  operands: Operands,
): Promise<Word[]> {
  const isPredictable = ({ name, values }: Primary): boolean =>
    (SWEEPING.test(name) || /^-i?name$/.test(name)) && !values.some(({ isUnknown }) => isUnknown);
  if (!tests.every(isPredictable) || !roots.every((root) => operands.isKnown(root))) {
    return [UNKNOWN];
  }
  const checks = tests.map(checkFor);
  const passes = (way: string, isFolder: boolean): boolean =>
    checks.every((check) => check(way, isFolder));
  const { surroundings } = operands;
  const found: Word[] = [];
  let visited = 0;
  for (const root of roots) {
    const real = surroundings.realPath(operands.pathOf(root));
    found.push(...(passes(root.text, operands.isFolder(root)) ? [root] : []));
    for await (const { file, isFolder } of reach(
      { roots: [real], followsLinks, advise: () => '' },
      real,
      surroundings,
    )) {
      const text = `${root.text}/${pathBelow(real, file) ?? ''}`;
      found.push(...(passes(text, isFolder) ? [{ text }] : []));
      if (found.length > MOST_FOUND || ++visited > MOST_VISITED) {
        return [...found, UNKNOWN];
      }
    }
  }
  return found;
}

function checkFor({ name, values: [value] }: Primary): (way: string, isFolder: boolean) => boolean {
  if (name === '-name' || name === '-iname') {
    const matches = nameMatcher(value?.text ?? '', name === '-iname');
    return (way) => matches(path.posix.basename(way));
  }
  const type = name === '-type' ? value?.text : undefined;
  return (_, isFolder) => type !== (isFolder ? 'f' : 'd');
}
