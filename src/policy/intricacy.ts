// A glob becomes a regular expression, in which each further wildcard multiplies the time that a
// failing match takes. These limits are far above what a person writes.
export const MOST_STARS_IN_NAME = 5;
const MOST_STARS = 10;
const MOST_CHOICES = 16;
const MOST_LENGTH = 4096;

/** picomatch also lets a plus repeat a class. */
const STAR = /\*+|\]\+/g;
const INNERMOST_GROUP = /\{[^{}]*\}|\([^()]*\)/;
const REPEATED_GROUP = /[)}]\+|[*+]\([^)]*[*+?({[]/;

/** Its message is the limit that something is past, worded as the rule that has decided. */
export class TooIntricate extends Error {}

/** `unit` is what is counted, such as "commands". */
export function refuseLinePast(limit: number, count: number, unit: string): void {
  if (count > limit) {
    throw new TooIntricate(`the limit of ${limit.toLocaleString('en')} ${unit} for a command line`);
  }
}

export function refuseIntricate(glob: string): void {
  const excess = excessOfGlob(glob);
  if (excess !== undefined) {
    throw new TooIntricate(`the limit on a file pattern: this one ${excess}`);
  }
}

/** Why matching a glob could take too long, if it could. It goes on from "The pattern". */
export function excessOfGlob(glob: string): string | undefined {
  if (glob.length > MOST_LENGTH) {
    return `is longer than ${MOST_LENGTH} characters`;
  }
  const unescaped = glob.replace(/\\./gs, '_');
  if (REPEATED_GROUP.test(unescaped)) {
    return 'repeats a group with + or *';
  }
  const { worst, choices } = worstReadingOf(unescaped);
  if (choices > MOST_CHOICES) {
    return `has more than ${MOST_CHOICES} groups of choices`;
  }
  if (worst.split('/').some((name) => starsIn(name) > MOST_STARS_IN_NAME)) {
    return `has more than ${MOST_STARS_IN_NAME} stars in one name`;
  }
  return starsIn(worst) > MOST_STARS ? `has more than ${MOST_STARS} stars` : undefined;
}

/** Takes the choice with the most stars from each group, so `{*.js,*.ts}` counts as one star. */
function worstReadingOf(glob: string): { worst: string; choices: number } {
  let worst = glob;
  let choices = 0;
  while (INNERMOST_GROUP.test(worst)) {
    worst = worst.replace(INNERMOST_GROUP, (group) => {
      const options = group.slice(1, -1).split(group.startsWith('{') ? ',' : '|');
      choices += options.length > 1 ? 1 : 0;
      // The dashes keep its stars apart from those around it.
      return `-${options.sort((a, b) => starsIn(b) - starsIn(a))[0] ?? ''}-`;
    });
  }
  return { worst, choices };
}

function starsIn(text: string): number {
  return text.match(STAR)?.length ?? 0;
}
