// Checks of small values for the code that activation loads, where zod would take a third of the time.

export type Check<Value> = (value: unknown) => value is Value;

export function isString(value: unknown): value is string {
  return typeof value === 'string';
}

export function isNumber(value: unknown): value is number {
  return Number.isFinite(value);
}

export function isBoolean(value: unknown): value is boolean {
  return typeof value === 'boolean';
}

export function optional<Value>(check: Check<Value>): Check<Value | undefined> {
  return (value) => value === undefined || check(value);
}

export function listOf<Value>(check: Check<Value>): Check<Value[]> {
  return (value): value is Value[] => Array.isArray(value) && value.every(check);
}

/** Other fields are let through. */
export function objectOf<Value>(checks: {
  [Name in keyof Required<Value>]: Check<Value[Name]>;
}): Check<Value> {
  return (value): value is Value =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries<Check<unknown>>(checks).every(([name, check]) =>
      check(Reflect.get(value, name)),
    );
}
