import { quote } from '../command';
import { isHarmless } from '../environment';
import type { Invocation } from './match';

/** A rule cannot be much longer, and nobody would read it. */
const MOST_LENGTH = 300;

/** Programs whose first word says what they will do. */
const WITH_SUBCOMMANDS =
  /^(npm|pnpm|yarn|bun|deno|npx|bunx|git|gh|cargo|go|dotnet|mvn|gradle|make|just|uv|poetry|pip3?|bundle|composer|swift|mix|\.\/(gradlew|mvnw))$/;
/** Subcommands that say nothing without the word after them. */
const LEADS_ON = /^(run|run-script|task|pr|issue|repo|stash|remote|worktree|mod|tool)$/;
/** Subcommands that run anything, lose work or reach other people, depending on the rest. */
const DANGEROUS =
  /^(exec|x|dlx|eval|install|i|add|publish|api|config|push|reset|clean|checkout|restore|rm|rebase|bisect|submodule|clone|fetch|pull|branch|tag|drop|clear|delete|merge|grep|diff|log|show|node|tsx|python3?|bash|sh)$/;
/** Programs that do one job whatever their arguments. */
const CHECKERS = /^(pytest|jest|vitest|mocha|tsc|eslint|prettier|ruff|mypy|rspec|mkdir)$/;

/** A narrow rule that allows the command: its subcommand with any arguments, or else just itself. */
export function proposalFor({ assignments, identity, args }: Invocation): string | undefined {
  const risky = assignments.filter((word) => !isHarmless(word));
  const fixed = fixedCount(
    identity,
    args.map(({ text }) => text),
  );
  const words = [...risky, ...(identity ? [{ text: identity }] : []), ...args.slice(0, fixed)];
  if (words.some((word) => 'isUnknown' in word && word.isUnknown)) {
    return undefined;
  }
  const spelled = words.map(({ text }) => quote(text)).join(' ');
  const pattern = fixed === undefined ? spelled : `${spelled} *`;
  return pattern.length > MOST_LENGTH ? undefined : `Bash(${pattern})`;
}

/** How many arguments come before the star. Undefined where the rule should be exact. */
function fixedCount(identity: string, args: string[]): number | undefined {
  if (CHECKERS.test(identity)) {
    return 0;
  }
  const count = LEADS_ON.test(args[0] ?? '') ? 2 : 1;
  const leading = args.slice(0, count);
  const isSafe = (word: string): boolean =>
    /^[a-z][\w:.-]*$/i.test(word) && (!DANGEROUS.test(word) || `${identity} ${word}` === 'git add');
  return WITH_SUBCOMMANDS.test(identity) && leading.length === count && leading.every(isSafe)
    ? count
    : undefined;
}
