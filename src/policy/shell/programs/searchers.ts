import path from 'node:path';
import { pathBelow } from '../../path-below';
import { ripgrepFilter } from '../../search/globs';
import type { Search } from '../../search/search';
import { quote, type Word } from '../command';
import { nameMatcher } from '../glob';
import { escape } from '../grammar/step';
import type { Operands } from '../operands';
import { Arguments } from '../options';
import { orHere, type Program } from './program';

/** What grep, ripgrep and git grep have in common. */
export const MATCHING =
  '-acFhHiIlnoPqvwz -e= -f= -m= -A= -B= -C= --regexp= --file= --max-count= --after-context= ' +
  '--before-context= --context= --fixed-strings --ignore-case --invert-match --word-regexp ' +
  '--line-regexp --line-number --count --only-matching --quiet --text --null --with-filename ' +
  '--no-filename --files-with-matches --files-without-match --line-buffered --no-messages';
const GREP =
  `${MATCHING} -# -bEGLrRsTUxZ -d= --extended-regexp --perl-regexp --recursive --color ` +
  '--dereference-recursive --directories= --include= --exclude= --exclude-dir= --binary-files=';
const RIPGREP =
  `${MATCHING.replace('wz', 'w')} -.0bLNpsSuUVx -g= -t= -T= -r= -M= -j= -d= -E= --glob= --iglob= ` +
  '--type= --type-not= --files --hidden --follow --no-ignore --no-ignore-vcs --unrestricted ' +
  '--smart-case --case-sensitive --multiline --multiline-dotall --pcre2 --heading --no-heading ' +
  '--column --vimgrep --json --stats --trim --color= --sort= --sortr= --replace= --max-columns= ' +
  '--max-columns-preview --max-depth= --max-filesize= --count-matches --no-line-number --pretty ' +
  '--no-config --passthru --threads= --type-list --version';
const DIFF =
  '-abBcdiNpqrstuwy -U= -C= -W= -I= -x= --unified --context --brief --recursive --new-file --color ' +
  '--exclude= --side-by-side --ignore-all-space --ignore-space-change --strip-trailing-cr';

/** Ripgrep's most used types, each with at least the endings that it covers. */
const TYPES = new Map(
  Object.entries({
    'ts typescript': /\.[cm]?tsx?$/,
    js: /\.([cm]?jsx?|vue)$/,
    'py python': /\.pyi?$/,
    rust: /\.rs$/,
    go: /\.go$/,
    java: /\.(java|jspx?|properties)$/,
    'c cpp': /\.([chCH](pp|xx|h|c)?(\.in)?|cats|inl)$/,
    css: /\.s?css$/,
    html: /\.(html?|ejs)$/,
    json: /\.(json|sarif|lock)$/,
    'md markdown': /\.(md\w*|markdown|mkdn?)$/,
    yaml: /\.ya?ml$/,
  }).flatMap(([names, endings]) => names.split(' ').map((name) => [name, endings] as const)),
);

const rg: Program = async (args, { operands, input }) => {
  const parsed = new Arguments(args, RIPGREP);
  if (parsed.has('--files', '--type-list', '--version', '-V')) {
    orHere(parsed.operands).forEach((word) => operands.list(word));
    return vouchFor(parsed, args, operands);
  }
  const named = placesOf(parsed, operands);
  const readsInput = input !== undefined && !parsed.has('-f', '--file');
  for (const root of readsInput ? named : orHere(named)) {
    await operands.search(root, ripgrepSearch(parsed, root, operands));
  }
  return vouchFor(parsed, args, operands);
};

const grep: Program = async (args, { operands }) => {
  const parsed = new Arguments(args, GREP);
  const named = placesOf(parsed, operands);
  const followsLinks = parsed.has('-R', '-S', '--dereference-recursive');
  if (followsLinks || parsed.has('-r', '--recursive', '-d', '--directories')) {
    const search = { followsLinks, filter: grepFilter(parsed), advise: adviseWith('--exclude=') };
    for (const root of orHere(named)) {
      await operands.search(root, search);
    }
  } else {
    named.forEach((word) => operands.read(word));
  }
  return vouchFor(parsed, args, operands);
};

/** Even without `-r`, it compares the files at the top of two folders. */
const diff: Program = async (args, { operands }) => {
  const parsed = new Arguments(args, DIFF);
  const excluded = parsed.values('-x', '--exclude').map(({ text }) => nameMatcher(text));
  const isSkipped = (way: string, isFolder: boolean): boolean =>
    (isFolder && !parsed.has('-r', '--recursive')) ||
    excluded.some((matches) => matches(path.posix.basename(way)));
  for (const root of parsed.operands) {
    await operands.search(root, {
      followsLinks: true,
      filter: (way, isFolder) => (isSkipped(way, isFolder) ? 'skip' : undefined),
      advise: adviseWith('--exclude='),
    });
  }
  return vouchFor(parsed, args, operands);
};

/** Searchers whose options are not known here are taken to reach everything. */
const otherSearcher: Program = async (args, { operands }) => {
  const [, ...named] = new Arguments(args, '').operands;
  for (const root of named.some((word) => operands.isFolder(word))
    ? named
    : [...named, { text: '.' }]) {
    await operands.search(root, { advise: () => 'Use rg, which can leave them out.' });
  }
  return false;
};

export const SEARCHERS = {
  rg,
  grep,
  egrep: grep,
  fgrep: grep,
  diff,
  rgrep: otherSearcher,
  ag: otherSearcher,
  ack: otherSearcher,
};

/** The operands that are not the pattern. Files that hold patterns are judged on the way. */
export function placesOf(parsed: Arguments, operands: Operands): Word[] {
  parsed.values('-f', '--file').forEach((word) => operands.read(word));
  return parsed.operands.slice(parsed.has('-e', '--regexp', '-f', '--file') ? 0 : 1);
}

/** With an option that is not known, what was taken for the pattern may be a file. */
function vouchFor(parsed: Arguments, args: Word[], operands: Operands): boolean {
  if (!parsed.areKnown) {
    args.forEach((word) => operands.scan(word));
  }
  return parsed.areKnown && !args.some(({ isUnknown }) => isUnknown);
}

function ripgrepSearch(parsed: Arguments, root: Word, operands: Operands): Omit<Search, 'roots'> {
  const loosened = parsed.options.filter(({ name }) => /^(-u|--unrestricted)$/.test(name)).length;
  const ignoresNothing =
    loosened > 0 ||
    parsed.options.some(({ name }) => /^--(no-ignore(?!-vcs$)|ignore-file)/.test(name));
  const ignoreFiles = ['.gitignore', '.ignore', '.rgignore'];
  const types = parsed.values('-t', '--type').map(({ text }) => TYPES.get(text));
  const isOfType = (way: string): boolean =>
    types.length === 0 || parsed.has('--type-add') || types.some((each) => each?.test(way) ?? true);

  // Globs are held against the path from the working folder, not from the place searched.
  const start = path.isAbsolute(root.text)
    ? (pathBelow(operands.cwd ?? root.text, root.text) ?? root.text.slice(1))
    : root.text.replace(/^\.(\/|$)/, '');
  const prefix = start === '' || start.endsWith('/') ? start : `${start}/`;
  const texts = (...names: string[]): string[] => parsed.values(...names).map(({ text }) => text);
  const byGlob = globFilter(texts('-g', '--glob'), texts('--iglob'), parsed);
  const flag = parsed.has('--iglob') ? '--iglob' : '-g';
  return {
    // A file of a wanted type is searched even if it is hidden.
    skipsHidden: loosened < 2 && types.length === 0 && !parsed.has('--hidden', '-.'),
    ignoreFiles: ignoresNothing ? [] : ignoreFiles.slice(parsed.has('--no-ignore-vcs') ? 1 : 0),
    followsLinks: parsed.has('-L', '--follow'),
    filter: (way, isFolder) =>
      byGlob?.(prefix + way, isFolder) ?? (isFolder || isOfType(way) ? undefined : 'skip'),
    advise: (names) =>
      `Add ${names.map((name) => `${flag} ${quote(`!${escape(name)}`)}`).join(' ')} after the other options.`,
  };
}

/** Ripgrep puts the globs that ignore case last, so each of them overrides the others. */
function globFilter(exact: string[], caseless: string[], parsed: Arguments): Search['filter'] {
  const ignoresCase = parsed.has('--glob-case-insensitive');
  const anyCase = (glob: string): string =>
    glob.replace(/\[[^\]]*\]|\\.|[a-z]/gi, (text) =>
      text.length > 1 ? text : `[${text.toLowerCase()}${text.toUpperCase()}]`,
    );
  return ripgrepFilter([...exact, ...caseless.map(anyCase)], { ignoresCase });
}

/** The last option that matches wins. If none does, a first `--include` leaves the file out. */
function grepFilter(parsed: Arguments): Search['filter'] {
  const folders = parsed.values('--exclude-dir').map(({ text }) => nameMatcher(text));
  const rules = parsed.options
    .filter(({ name }) => name === '--include' || name === '--exclude')
    .map(({ name, value }) => ({
      takes: name === '--include',
      matches: nameMatcher(value?.text ?? ''),
    }));
  return (way, isFolder) => {
    const name = path.posix.basename(way);
    const isTaken = isFolder
      ? !folders.some((matches) => matches(name))
      : (rules.findLast(({ matches }) => matches(name))?.takes ?? !rules[0]?.takes);
    return isTaken ? undefined : 'skip';
  };
}

function adviseWith(option: string): Search['advise'] {
  return (names) =>
    `Add ${names.map((name) => option + quote(escape(name))).join(' ')} after the other options.`;
}
