import { matchesStars } from '../pattern';
import { gitArguments } from '../programs/git-options';
import type { Word } from '../command';

/** Programs whose first argument, if it is a plain word, is sure to be their subcommand. */
const SUBCOMMAND_FIRST = /^(npm|pip3?|cargo|go|gh)$/;
/** Subcommands that are followed by another, as in `git lfs push` and `npm run publish`. */
const HANDS_ON = /^(submodule|subtree|bisect|for-each-repo|lfs|svn|run|run-script|explore|watch)$/;

/** Whether a pattern and a command surely name different subcommands of `program`. */
export function differInSubcommand(program: string, pattern: string[], args: Word[]): boolean {
  const wanted = subcommandOf(
    program,
    pattern.map((text) => ({ text })),
  );
  const given = subcommandOf(program, args);
  return (
    wanted !== undefined &&
    given !== undefined &&
    !HANDS_ON.test(given) &&
    !matchesStars(wanted, given)
  );
}

function subcommandOf(program: string, args: Word[]): string | undefined {
  const git = program === 'git' ? gitArguments(args) : undefined;
  // After an option that is not known, the next word could be its value.
  const isSure = git ? git.areKnown : SUBCOMMAND_FIRST.test(program);
  const [word] = git?.operands ?? args;
  const isPlain = word && !word.isUnknown && /^[a-z]/.test(word.text);
  return isSure && isPlain ? word.text : undefined;
}
