import type { Tracked } from '../../surroundings';
import type { Word } from '../command';
import type { Operands } from '../operands';
import type { Arguments } from '../options';

/** With these, git walks on to other commits, picks its own, or shows the source of a copy. */
const WIDENING =
  /^(-[\dnC]|--(max-count|skip|since|until|after|before|all|branches|tags|remotes|graph|merge-base))$/;

/** Which tracked files the patch of `git diff`, `git show` or `git log` could hold. */
export function trackedIn(
  subcommand: string,
  revisions: Word[],
  parsed: Arguments,
  { report }: Operands,
): Tracked {
  const names = revisions.map(({ text }) => text);
  if (subcommand === 'diff' && names.every((name) => name === 'HEAD')) {
    return 'changed';
  }
  const isInDoubt =
    report.movesRevisions ||
    !parsed.areKnown ||
    parsed.options.some(({ name }) => WIDENING.test(name));
  if (isInDoubt || subcommand === 'log') {
    return 'all';
  }
  return subcommand === 'show'
    ? { kind: 'commits', revisions: names.length > 0 ? names : ['HEAD'] }
    : comparison(names);
}

function comparison(names: string[]): Tracked {
  const [, from = '', dots, to = ''] = /^([^ ]*?)(\.{2,3})([^ ]*)$/.exec(names.join(' ')) ?? [];
  if (dots === undefined) {
    return names.length > 2 ? 'all' : { kind: 'difference', revisions: names };
  }
  const revisions = [from || 'HEAD', to || 'HEAD'];
  return { kind: dots === '...' ? 'since-fork' : 'difference', revisions };
}
