import { quote } from '../command';
import { isHarmless } from '../environment';
import type { Invocation } from './match';

/** A rule cannot be much longer, and nobody would read it. */
const MOST_LENGTH = 300;

/** Programs that do one job whatever their arguments. */
const CHECKER = 'pytest|jest|vitest|mocha|tsc|eslint|prettier|ruff|mypy|rspec';
const RUNNER = 'npx|bunx|pnpm|yarn|(npm|pnpm|yarn|bundle) exec|(uv|poetry) run|python3? -m';
const BUILD_TOOL = String.raw`npm|pnpm|(yarn|bun)( run)?|deno|cargo|go|dotnet|mvn|gradle|swift|mix|composer|\./(gradlew|mvnw)`;
const BUILD_STEP = 'test|build|check|lint|typecheck|format|fmt|clippy|vet|bench|compile|verify';
const NAME = String.raw`[a-zA-Z][\w:.-]*`;

/** The starts of commands to which no further word gives another job. */
const OPEN_ENDED = [
  `((${RUNNER}) )?(${CHECKER})`,
  `(${BUILD_TOOL}) (${BUILD_STEP})(:${NAME})?`,
  `((npm|pnpm) run|deno task|make|just) (?!install|publish|deploy|release)${NAME}`,
  'git (add|commit)',
  'gh (pr|issue|repo|release|run|workflow|secret|variable|label) (list|view|status|diff|checks)',
].map((start) => new RegExp(`^${start}$`));
const MOST_FIXED = 2;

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
  for (let count = 0; count <= Math.min(args.length, MOST_FIXED); count++) {
    const start = [identity, ...args.slice(0, count)].map(quote).join(' ');
    if (OPEN_ENDED.some((pattern) => pattern.test(start))) {
      return count;
    }
  }
  return undefined;
}
