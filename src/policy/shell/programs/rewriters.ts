import type { Word } from '../command';
import type { Operands } from '../operands';
import { Arguments } from '../options';

const REWRITING = /^--(write|fix(-[\w-]+)?|in-?place|auto-?correct(-all)?)(=|$)/;
/** Options whose value is a file that is only consulted. */
const SETTINGS = '-c= --config= --config-path= --ignore-path= --project=';

/** Short flags, which mean something else to other programs. */
const SHORT_FLAGS: [program: RegExp, flag: RegExp][] = [
  [/^(prettier|gofmt|gofumpt|goimports|shfmt)$/, /^-[a-z]?w$/],
  [/^(yq|clang-format|autopep8|yapf|[gmn]?awk)$/, /^-[a-z]?i$/],
  [/^(perl|ruby)$/, /^-[\dalnpsw]*i/],
];
const REWRITES_UNASKED = /^((black|isort|rustfmt) |(ruff|dprint|deno) (format|fmt)$)/;

/**
 * For a program that is not modelled, where its options say that it changes files in place. Which
 * files it picks from a folder is its own affair, so only the named ones count.
 */
export function restrictRewritten(name: string, args: Word[], operands: Operands): void {
  if (!rewrites(name, args)) {
    return;
  }
  const isScripted = /^(perl|ruby)$/.test(name);
  const isThere = (word: Word): boolean =>
    operands.isKnown(word) && operands.surroundings.typeOf(operands.pathOf(word)) !== undefined;
  new Arguments(args, isScripted ? '-i? -M? -e= -E= -I=' : SETTINGS).operands
    .filter((word) => isScripted || isThere(word))
    .forEach((word) => operands.restrict('Edit', word));
}

function rewrites(name: string, args: Word[]): boolean {
  const has = (flag: RegExp): boolean => args.some(({ text }) => flag.test(text));
  return (
    has(REWRITING) ||
    SHORT_FLAGS.some(([program, flag]) => program.test(name) && has(flag)) ||
    (REWRITES_UNASKED.test(`${name} ${args[0]?.text ?? ''}`) && !has(/^--(check|diff)/))
  );
}
