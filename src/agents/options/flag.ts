/** An option under its full name. Each word of a custom type's line is one, with no `value`. */
export interface Flag {
  name: string;
  value?: string;
}

/** Each value is joined to its name, so that a program cannot take it for anything else. */
export function argumentsOf(flags: Flag[]): string[] {
  return flags.map(({ name, value }) => (value === undefined ? name : `${name}=${value}`));
}

export function valuesOf(flags: Flag[], name: string): string[] {
  return flags.flatMap((flag) => (flag.name === name ? (flag.value ?? []) : []));
}

/** What comes before the first `=`, and what follows it if there is one. */
export function halvesOf(text: string): [string, string | undefined] {
  const at = text.indexOf('=');
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}
