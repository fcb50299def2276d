/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Objects are merged at every depth. Of anything else, `top` has the last word. */
export function merged(
  base: Record<string, unknown>,
  top: Record<string, unknown>,
): Record<string, unknown> {
  const overrides = Object.entries(top).map(([key, value]): [string, unknown] => {
    const below = base[key];
    return [key, isObject(below) && isObject(value) ? merged(below, value) : value];
  });
  return { ...base, ...Object.fromEntries(overrides) };
}
