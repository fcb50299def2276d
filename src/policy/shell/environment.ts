import type { Word } from './command';

/** Variables that change how output looks, and never what runs. */
const HARMLESS =
  /^(CI|NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|TERM|COLUMNS|LINES|TZ|LANG|LANGUAGE|LC_[A-Z]+|NODE_ENV|DEBUG|RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE)=[\w.,:*+/-]*$/;
const WITHOUT_PAGER = /^((GIT_)?PAGER=(cat)?|GIT_OPTIONAL_LOCKS=0|GIT_TERMINAL_PROMPT=0)$/;

/** Whether `NAME=value` may be handed to a program without an allow of its own. */
export function isHarmless({ text, isUnknown }: Word): boolean {
  return !isUnknown && (HARMLESS.test(text) || WITHOUT_PAGER.test(text));
}

/**
 * Whether a variable can be set in the shell without reaching a program. Those that are already
 * exported have capitals, but for proxies and npm's; zsh ties `path` and its like to `PATH`.
 */
export function staysInShell(name: string): boolean {
  return /^[a-z][a-z\d_]*$/.test(name) && !/proxy$|^npm_|^(cd|f|man|module_)?path$/.test(name);
}
