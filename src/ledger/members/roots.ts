import { sha256 } from '../hash';
import { ROOM_CHANNEL, type Entry } from '../record';
import type { Verb } from '../verbs';

const SEAL_DIGITS = 4;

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

export const OPENING_VERBS: string[] = [...OPENERS.values()].flat();

/** The hosted artifacts that an entry lies in: its conversation, and the whole of its artifact. */
export function rootsOf({ channel, target }: Entry): string[] {
  const conversation = channel === ROOM_CHANNEL ? undefined : `scope:${channel}`;
  return [conversation, rootOf(target.artifact)].filter((root) => root !== undefined);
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

function rootOf(artifact: string): string | undefined {
  const kind = kindOf(artifact);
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
