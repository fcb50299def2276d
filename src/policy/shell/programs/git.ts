import { pathBelow } from '../../path-below';
import type { Word } from '../command';
import type { Operands } from '../operands';
import { Arguments } from '../options';
import { readObject, showTracked, topOf } from './git-contents';
import { gitArguments } from './git-options';
import { trackedIn } from './git-revisions';
import { clean, config } from './git-writers';
import { HERE, orHere, type Program } from './program';
import { MATCHING, placesOf } from './searchers';

type Subcommand = (args: Word[], operands: Operands) => boolean | Promise<boolean>;

const SUMMARIES =
  '--stat --numstat --shortstat --name-only --name-status --no-patch --quiet --raw'.split(' ');
const PATCHES =
  '-p -u -U -W -c --patch --unified --check --cc --word-diff --color-words --function-context'.split(
    ' ',
  );
const DIFF =
  `${SUMMARIES.join(' ')} -abcpRsuwWz -U? -M? -C? -S= -G= --patch --unified --check --cc --word-diff ` +
  '--color-words --function-context --summary --compact-summary --dirstat --color --no-color ' +
  '--cached --staged --merge-base --diff-filter= --find-renames --no-renames --minimal --patience ' +
  '--histogram --ignore-all-space --ignore-space-change --ignore-blank-lines --exit-code ' +
  '--no-ext-diff --no-textconv --no-prefix --relative --no-index';
const REVISIONS =
  '-# -iE -n= --max-count= --skip= --since= --until= --after= --before= --author= --committer= ' +
  '--grep= --all --branches --tags --remotes --merges --no-merges --first-parent --reverse ' +
  '--oneline --pretty --format --date= --abbrev --abbrev-commit --decorate --no-decorate --graph ' +
  '--left-right --topo-order --count';
const REFS =
  '--list --sort= --format= --contains --no-contains --merged --no-merged --points-at --color --no-color';

const SUBCOMMANDS = new Map(
  Object.entries<Subcommand>({
    status: showsNames('-bsz -u? --short --branch --porcelain --untracked-files --ignored --long'),
    'ls-files': showsNames(
      '-cdimostuz --cached --deleted --modified --others --ignored --stage --exclude-standard ' +
        '--full-name --error-unmatch --directory',
    ),
    'ls-tree': showsNames('-dlrtz --name-only --full-tree --long'),
    'rev-parse': showsNames(
      '-q --abbrev-ref --short --verify --quiet --show-toplevel --show-prefix --git-dir ' +
        '--git-common-dir --is-inside-work-tree --symbolic-full-name',
    ),
    'rev-list': showsNames(REVISIONS),
    shortlog: showsNames(`${REVISIONS} -ens --summary --numbered --email`),
    describe: showsNames('--tags --always --long --abbrev --all --exact-match'),
    'merge-base': showsNames('--is-ancestor --fork-point --all'),
    'show-ref': showsNames('--heads --tags --verify'),
    'for-each-ref': showsNames(`${REFS} --count=`),
    'check-ignore': showsNames('-nqv --verbose --quiet'),
    branch: listsRefs(`${REFS} -arv --all --remotes --verbose --show-current`),
    tag: listsRefs(`${REFS} -l -n?`),
    remote: (args) =>
      /^(-v|--verbose|get-url [\w-]+)?$/.test(args.map(({ text }) => text).join(' ')),
    worktree: (args) => args.length === 1 && args[0]?.text === 'list',
    stash: (args, operands) =>
      mentionAll(args, operands) || (args.length === 1 && args[0]?.text === 'list'),
    diff: (args, operands) => showChanges(new Arguments(args, DIFF), 'diff', operands),
    show: (args, operands) =>
      showChanges(new Arguments(args, `${REVISIONS} ${DIFF}`), 'show', operands),
    log: (args, operands) =>
      showChanges(new Arguments(args, `${REVISIONS} ${DIFF} --follow -L=`), 'log', operands),
    reflog,
    blame,
    grep,
    rm: changesFiles,
    mv: changesFiles,
    restore: changesFiles,
    checkout: changesFiles,
    clean,
    config,
  }),
);

export const git: Program = async (args, context) => {
  const parsed = gitArguments(args);
  const operands = parsed.values('-C').reduce((at, folder) => at.within(folder), context.operands);
  const [name, ...rest] = parsed.operands;
  const subcommand = SUBCOMMANDS.get(name?.text ?? '') ?? mentionAll;
  const isPlain = parsed.areKnown && !parsed.has('-c', '--git-dir', '--work-tree');
  operands.report.movesRevisions ||= !isPlain;
  const isReadOnly = name ? await subcommand(rest, operands) : parsed.has('--version');
  operands.report.movesRevisions ||= !isReadOnly;
  if (isReadOnly || parsed.has('-C')) {
    operands.list(HERE);
  }
  mentionAll(parsed.values('-c', '--git-dir', '--work-tree'), operands);
  return isReadOnly && isPlain && !rest.some(({ isUnknown }) => isUnknown);
};

function mentionAll(args: Word[], operands: Operands): boolean {
  args.forEach((word) => operands.mention(word));
  return false;
}

function showsNames(known: string): Subcommand {
  return (args, operands) => new Arguments(args, known).areKnown || mentionAll(args, operands);
}

/** With a name and without one of these options, it would make a branch or a tag. */
function listsRefs(known: string): Subcommand {
  return (args) => {
    const parsed = new Arguments(args, known);
    const lists = parsed.has(
      '-l',
      '--list',
      '--contains',
      '--merged',
      '--no-merged',
      '--points-at',
    );
    return parsed.areKnown && (lists || parsed.operands.length === 0);
  };
}

function changesFiles(args: Word[], operands: Operands): boolean {
  const named = new Arguments(args, '-b= -B=').operands.filter(({ isUnknown }) => !isUnknown);
  named.forEach((word) => operands.restrict('Edit', word));
  return mentionAll(args, operands);
}

async function showChanges(parsed: Arguments, name: string, operands: Operands): Promise<boolean> {
  const { revisions, pathspecs } = sortOperands(parsed.operands, parsed.beforeDashes, operands);
  const objects = revisions.filter((word) => readObject(word, operands));
  const isSummary = name === 'log' || parsed.has('-s', ...SUMMARIES);
  const showsPatch = !isSummary || parsed.has(...PATCHES, '--patch-with-stat', '--patch-with-raw');

  const showsOnlyObjects =
    name === 'show' && objects.length > 0 && objects.length === revisions.length;

  if (
    name === 'diff' &&
    (parsed.has('--no-index') || leavesRepository(parsed.operands, operands))
  ) {
    for (const root of parsed.operands) {
      await operands.search(root, { advise: () => 'Use diff -r, which takes --exclude.' });
    }
  } else if (showsPatch && !showsOnlyObjects) {
    revisions.forEach((word) => operands.mention(word));
    // Two folders given as objects are compared file by file, whatever the pathspecs.
    const isLoose = parsed.has('--full-diff') || objects.length > 1;
    const tracked = trackedIn(name, revisions, parsed, operands);
    await showTracked(isLoose ? [] : pathspecs, operands, tracked);
  }
  parsed.values('-L').forEach((word) => operands.mention(word));
  parsed.values('--output').forEach((word) => operands.restrict('Edit', word));
  if (!parsed.areKnown) {
    mentionAll(
      [...parsed.operands, ...parsed.options.flatMap(({ value }) => value ?? [])],
      operands,
    );
  }
  return parsed.areKnown;
}

/** Git then compares the files on disk, whether it tracks them or not. */
function leavesRepository(words: Word[], operands: Operands): boolean {
  const top = topOf(operands);
  const { realPath } = operands.surroundings;
  return words.some(
    (word) => top === undefined || pathBelow(top, realPath(operands.pathOf(word))) === undefined,
  );
}

/** Its other forms expire or delete entries. */
async function reflog(args: Word[], operands: Operands): Promise<boolean> {
  const [first = { text: 'show' }, ...rest] = args;
  if (!/^(show$|HEAD$|-)/.test(first.text)) {
    return mentionAll(args, operands);
  }
  const parsed = new Arguments(first.text === 'show' ? rest : args, `${REVISIONS} ${DIFF}`);
  return showChanges(parsed, 'log', operands);
}

function blame(args: Word[], operands: Operands): boolean {
  const parsed = new Arguments(args, '-eflnpstw -L= -M? -C? --porcelain --line-porcelain --date=');
  parsed.operands.forEach((word) => operands.read(word));
  return parsed.areKnown || mentionAll(args, operands);
}

async function grep(args: Word[], operands: Operands): Promise<boolean> {
  const parsed = new Arguments(
    args,
    `${MATCHING} -# -EGLpW --extended-regexp --perl-regexp --cached --name-only --heading --break ` +
      '--full-name --color --no-color --untracked --no-index',
  );
  const places = placesOf(parsed, operands);
  const skipped = parsed.operands.length - places.length;
  // In `git grep -- pattern`, the dashes end only the options.
  const before =
    parsed.beforeDashes === undefined || parsed.beforeDashes < skipped
      ? undefined
      : parsed.beforeDashes - skipped;
  const { revisions, pathspecs } = sortOperands(places, before, operands);
  const objects = revisions.filter((word) => readObject(word, operands));
  mentionAll(revisions, operands);
  if (parsed.has('--untracked', '--no-index')) {
    const isPlain = pathspecs.every(({ text }) => !/^:|[*?[]/.test(text));
    for (const root of orHere(isPlain ? pathspecs : [])) {
      await operands.search(root, { advise: () => 'Use rg, which can leave them out.' });
    }
  } else {
    await showTracked(objects.length > 0 ? [] : orHere(pathspecs), operands);
  }
  return parsed.areKnown || mentionAll(args, operands);
}

/** Without `--`, git takes for paths all from the first that is there on disk or has magic. */
function sortOperands(
  words: Word[],
  beforeDashes: number | undefined,
  operands: Operands,
): { revisions: Word[]; pathspecs: Word[] } {
  const isPath = (word: Word): boolean =>
    /^:[!^(]/.test(word.text) || operands.surroundings.typeOf(operands.pathOf(word)) !== undefined;
  const first = beforeDashes ?? words.findIndex(isPath);
  const count = first === -1 ? words.length : first;
  return { revisions: words.slice(0, count), pathspecs: words.slice(count) };
}
