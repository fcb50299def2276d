/**
 * An underscore within a word has to be escaped only if the message has one that could close it,
 * perhaps in code. Otherwise it stays bare, so that another bot can read `@my_bot` and `snake_case`.
 */

/** As long as the escape that it may become. No text holds it, since controls are spelled out. */
const UNDECIDED = '\0\0';

export function deferUnderscores(escaped: string): string {
  return escaped.replace(/(?<=[A-Za-z0-9])\\_(?=[A-Za-z0-9])/g, UNDECIDED);
}

export function settleUnderscores(message: string): string {
  return message.replaceAll(UNDECIDED, /_\b/.test(message) ? '\\_' : '_');
}
