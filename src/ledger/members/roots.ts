import { sha256 } from '../hash';
import { ROOM_CHANNEL, type Entry } from '../record';
import type { Verb } from '../verbs';

export const SEAL_DIGITS = 4;

/**
 * The kinds of artifact that one home hosts, with the verbs that begin one. Any other kind is every
 * home's, such as `file:`, `roster`, `rig`, `image:`, `blob:` and `note:`.
 */
const OPENERS = new Map<string, Verb[]>([
  ['scope', ['scope.opened']],
  ['agent', ['agent.identity']],
  ['turn', ['channel.message', 'turn.prompted']],
  ['shell', ['shell.started']],
  ['rewind', ['frontier.rewind']],
  ['watch', ['watch.armed']],
  ['rule', ['rule.remembered']],
  ['mail', ['mail.sent']],
  ['inbox', ['inbox.noted']],
  ['conflict', ['conflict.raised']],
  ['strand', ['strand.queued']],
]);

/** The kinds that are part of another, as `call:<turn>/3` is of `turn:<turn>`. */
const WHOLES = new Map(
  Object.entries({
    turn: ['session', 'plan', 'usage', 'text', 'call', 'question', 'told'],
    scope: ['past', 'read', 'thread'],
    agent: ['status', 'markdown', 'pull'],
  }).flatMap(([whole, parts]) => parts.map((part) => [part, whole] as const)),
);

/** A knot's agent is named after the knot, so each home that runs the rig has it. */
const OF_KNOT = /^(agent|status|markdown|pull):knot-[0-9a-f]{12}(\/|$)/;

export const OPENING_VERBS: string[] = [...OPENERS.values()].flat();

/** The hosted artifacts that an entry lies in or speaks for. */
export function rootsOf(entry: Entry): string[] {
  const { channel, target } = entry;
  const conversation = channel === ROOM_CHANNEL ? [] : [`scope:${channel}`];
  return [...conversation, target.artifact, ...namedBy(entry)].flatMap(
    (each) => rootOf(each) ?? [],
  );
}

/** Whether the entry begins its artifact, and so claims it for its home. */
export function isOpening({ verb, target }: Entry): boolean {
  return OPENERS.get(kindOf(target.artifact))?.includes(verb as Verb) ?? false;
}

/**
 * Ends an id with digits that depend on the home that makes it. Times are their authors' word, so
 * without these a third machine could not tell which of two homes had the id first.
 */
export function sealed(stem: string, home: string): string {
  return stem + sha256(`${home} ${stem}`).slice(0, SEAL_DIGITS);
}

export function isSealedBy(root: string, home: string): boolean {
  const id = root.slice(root.indexOf(':') + 1);
  return id === sealed(id.slice(0, -SEAL_DIGITS), home);
}

/** Views place these by their patch, whatever their artifact and channel are. */
function namedBy({ verb, patch, erased }: Entry): string[] {
  const fields = (patch ?? erased?.remains ?? {}) as Record<string, unknown>;
  const named = (prefix: string, id: unknown): string[] =>
    typeof id === 'string' ? [prefix + id] : [];
  switch (verb) {
    case 'agent.identity':
      return named('agent:', fields.id);
    case 'workspace.edit':
    case 'run.ended':
      return [...named('scope:', fields.scope), ...named('', fields.call)];
    default:
      return [];
  }
}

function rootOf(artifact: string): string | undefined {
  const kind = kindOf(artifact);
  if (OF_KNOT.test(artifact)) {
    return undefined;
  }
  const whole = WHOLES.get(kind);
  if (whole === undefined) {
    return OPENERS.has(kind) ? artifact : undefined;
  }
  const [id] = artifact.slice(kind.length + 1).split('/', 1);
  return `${whole}:${id}`;
}

function kindOf(artifact: string): string {
  return artifact.slice(0, Math.max(artifact.indexOf(':'), 0));
}
