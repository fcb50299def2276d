/** What the earlier parts of a line have left for the next. */
export interface Scope {
  /** Absent after a `cd` to somewhere unknown. */
  cwd?: string;
  /** Those whose value is known. */
  variables: ReadonlyMap<string, string>;
}

/** The scopes that a step may leave behind, if it succeeds and if it fails. */
export interface Outcome {
  succeeded: Scope[];
  failed: Scope[];
}

/** With more possibilities than this, only what they share is kept. */
const MOST_SCOPES = 8;
/** A longer value counts as unknown, since each `a=$a$a` would double it. */
const MOST_VALUE_LENGTH = 10_000;

export const LOST: Scope = { variables: new Map() };

export function either(scopes: Scope[]): Outcome {
  return { succeeded: scopes, failed: scopes };
}

export function after({ succeeded, failed }: Outcome): Scope[] {
  return distinct([...succeeded, ...failed]);
}

export async function inEach(
  scopes: Scope[],
  run: (scope: Scope) => Promise<Outcome>,
): Promise<Outcome> {
  const all: Outcome = { succeeded: [], failed: [] };
  for (const scope of scopes) {
    const { succeeded, failed } = await run(scope);
    all.succeeded.push(...succeeded);
    all.failed.push(...failed);
  }
  return all;
}

/** With `name` set, or made unknown. */
export function bind(scope: Scope, name: string, value: string | undefined): Scope {
  const others = [...scope.variables].filter(([each]) => each !== name);
  const isKnown = value !== undefined && value.length <= MOST_VALUE_LENGTH;
  return { ...scope, variables: new Map(isKnown ? [...others, [name, value]] : others) };
}

export function distinct(scopes: Scope[]): Scope[] {
  const each = [...new Map(scopes.map((scope) => [keyOf(scope), scope])).values()];
  return each.length > MOST_SCOPES ? [common(each)] : each;
}

/** What holds in all of them. */
export function common([first = LOST, ...others]: Scope[]): Scope {
  const shared = [...first.variables].filter(([name, value]) =>
    others.every(({ variables }) => variables.get(name) === value),
  );
  const cwd = others.every((other) => other.cwd === first.cwd) ? first.cwd : undefined;
  return { cwd, variables: new Map(shared) };
}

export function keyOf({ cwd, variables }: Scope): string {
  return JSON.stringify([cwd, [...variables].sort()]);
}
