import { STOPS_ASKING } from '../gate/choices';

const SKIPS_ASKING = 'it would let calls run without passing Quipu’s gate';
const SETS_SANDBOX = 'it changes the sandbox that the gate relies on';
const SETS_HOOKS = 'it changes which hooks run, and a hook can answer in the gate’s place';
const LOADS_SETTINGS = 'it loads other settings, which could loosen the gate';

/** By words in the name of any program's option, or in a key of its configuration. */
const BY_WORD: [RegExp, string][] = [
  [STOPS_ASKING, SKIPS_ASKING],
  [/danger|permission|approv|allow(ed)?.?(tool|url)|full.?auto|yes.?always/i, SKIPS_ASKING],
  [/trust/i, 'it would trust a folder or a tool, whose own settings could loosen the gate'],
  [/sandbox/i, SETS_SANDBOX],
  [/hook/i, SETS_HOOKS],
];

/** Names that mean something else in another program. */
const BY_TYPE: Record<string, [RegExp, string][]> = {
  claude: [
    [/^--(bare|safe-mode)$/, SETS_HOOKS],
    [/^--(settings|setting-sources|agents?|plugin-(dir|url))$/, LOADS_SETTINGS],
  ],
  codex: [
    [/^-a$/, SKIPS_ASKING],
    [/^(-s|--add-dir)$/, SETS_SANDBOX],
    [/^(-p|--profile|profiles?\b.*)$/, LOADS_SETTINGS],
    [/^(--enable|features\b.*)$/, 'a feature can add tools that the gate does not see'],
    [/^(--search|web_search)$/, 'hosted search runs where the gate does not see it'],
  ],
  opencode: [[/^--agent$/, 'OpenCode’s other agents have permissions of their own']],
  gemini: [
    [/^-y$/, SKIPS_ASKING],
    [/^-s$/, 'in its sandbox Gemini CLI cannot load the gate'],
    [/^--(admin-)?policy$/, LOADS_SETTINGS],
    [/^--include-directories$/, 'the gate counts on its searches staying in the folder'],
  ],
  copilot: [
    [/^--mode$/, SKIPS_ASKING],
    [/^--(agent|plugin-dir|add-dir)$/, LOADS_SETTINGS],
  ],
};

/**
 * Throws, with the reason, if an option or a key with this name is known to weaken the gate. For a
 * built-in type this only explains: what keeps an option out is that it is not listed as supported.
 */
export function refuseIfWeakening(type: string, name: string, shown = name): void {
  const ofType = Object.hasOwn(BY_TYPE, type) ? (BY_TYPE[type] ?? []) : [];
  const [, reason] = [...ofType, ...BY_WORD].find(([pattern]) => pattern.test(name)) ?? [];
  if (reason) {
    throw new Error(`The launch option "${shown}" is refused: ${reason}.`);
  }
}
