import type { Word } from '../command';
import { Arguments } from '../options';

const GLOBAL = '-P -C= -c= --no-pager --no-optional-locks --version --git-dir= --work-tree=';

/** Git's own options, with the subcommand as the first operand. */
export function gitArguments(args: Word[]): Arguments {
  return new Arguments(args, GLOBAL, { stopsAtOperand: true });
}
