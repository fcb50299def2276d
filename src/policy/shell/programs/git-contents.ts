import path from 'node:path';
import { pathBelow } from '../../path-below';
import { judgeSearch } from '../../search/judge-search';
import { topOfRepository } from '../../search/repository';
import type { Tracked } from '../../surroundings';
import { quote, type Word } from '../command';
import { nameMatcher } from '../glob';
import type { Operands } from '../operands';
import { HERE } from './program';

interface Pathspec {
  excludes: boolean;
  /** Takes the way from the top of the repository. */
  matches: (way: string) => boolean;
}

/** The folder that holds `.git`, at or above the working folder. */
export function topOf({ cwd, surroundings }: Operands): string | undefined {
  return topOfRepository(surroundings.realPath(cwd ?? surroundings.folder), surroundings);
}

/** Judges `HEAD:.env` as a read of that file, and answers whether `word` is of that form. */
export function readObject(word: Word, operands: Operands): boolean {
  const [, name] = /^(?::\d|(?:[^:{]|\{[^}]*\})*):(?![!^(/])(.*)$/s.exec(word.text) ?? [];
  if (name === undefined || path.isAbsolute(word.text)) {
    return false;
  }
  const from = /^\.\.?\//.test(name) ? operands : operands.within({ text: topOf(operands) ?? '.' });
  from.read({ ...word, text: name });
  return true;
}

/** The contents of those `tracked` files that `pathspecs` select may be shown. */
export async function showTracked(
  pathspecs: Word[],
  operands: Operands,
  tracked: Tracked = 'all',
): Promise<void> {
  const top = topOf(operands);
  const named = pathspecs.filter(({ text }) => !text.startsWith(':'));
  named.forEach((word) => operands.restrict('Read', word));
  if (top === undefined) {
    return;
  }
  const specs = pathspecs.map(({ text }) => readPathspec(text, top, operands));
  const includes = specs.filter(({ excludes }) => !excludes);
  const isTaken = (way: string): boolean =>
    (includes.length === 0 || includes.some(({ matches }) => matches(way))) &&
    !specs.some(({ excludes, matches }) => excludes && matches(way));
  const exclusion = (name: string): string =>
    quote(`:(top,exclude)*${name.replace(/[\\[*?]/g, '?')}`);

  // The top may lie above the agent's folder, which is no reason to ask about every diff.
  const [, ...below] = await judgeSearch(
    {
      roots: [top],
      tracked,
      filter: (way) => (isTaken(way) ? undefined : 'skip'),
      advise: (names) =>
        `Name the files that you need, or end the command with ` +
        `${pathspecs.length > 0 ? '' : '-- '}${names.map(exclusion).join(' ')}`,
    },
    operands.files,
  );
  operands.report.add(...below);
}

/** Magic that is not known here selects everything and excludes nothing. */
function readPathspec(text: string, top: string, operands: Operands): Pathspec {
  const [, long, short = '', pattern = ''] =
    /^(?::\(([^)]*)\)|:([!^/]*):?)?(.*)$/s.exec(text) ?? [];
  const magic = long?.split(',') ?? [];
  const excludes = magic.includes('exclude') || /[!^]/.test(short);
  const isFromTop = magic.includes('top') || short.includes('/');
  const base = isFromTop ? top : operands.surroundings.realPath(operands.pathOf(HERE));
  const way = pathBelow(top, path.resolve(base, pattern));
  if (way === undefined || magic.some((each) => each !== 'top' && each !== 'exclude')) {
    return { excludes, matches: () => !excludes };
  }
  // In a pathspec a star also matches slashes.
  const flat = (each: string): string => each.replaceAll('/', '\ue000');
  const matchesGlob = nameMatcher(flat(way));
  return {
    excludes,
    matches: (file) => way === '' || `${file}/`.startsWith(`${way}/`) || matchesGlob(flat(file)),
  };
}
