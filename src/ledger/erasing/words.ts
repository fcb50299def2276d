import { isDeepStrictEqual } from 'node:util';
import { understand, type Entry } from '../record';
import { ERASED, type Needles } from './needles';

/**
 * The fields, in a patch of any verb, that hold what somebody wrote or a program printed. All else
 * is structure (ids, hashes, paths, outcomes), which folds need and an erasure leaves alone.
 */
const WORDS = [
  ...['text', 'body', 'content', 'title', 'message', 'description', 'status', 'reason', 'detail'],
  ...['command', 'options', 'input', 'pattern', 'url', 'output', 'error', 'oldText', 'newText'],
  ...['yours', 'values', 'initial', 'rule', 'subject', 'advice', 'proposals'],
  ...['prompt', 'told', 'key', 'context'],
];

/** These tell things apart, so they stay unless they hold the very text that is to go. */
const LABELS = ['name', 'checkpoint', 'capabilities', 'value', 'glob', 'from'];

/** By verb, a field named above that is structure there: an artifact's name, or a position. */
const STRUCTURE = new Map([
  ['pull.noted', 'url'],
  ['pull.removed', 'url'],
  ['frontier.rewind', 'from'],
]);

/** The patch, or what an earlier erasure has left of it. */
export function patchOf(entry: Entry): unknown {
  return entry.patch ?? entry.erased?.remains;
}

/** Its content without the needles. Undefined if its words hold none. */
export function struck(entry: Entry, needles: Needles): unknown {
  return rewritten(entry, [...WORDS, ...LABELS], (text) => needles.strike(text));
}

/** Its content without any words or attachments. Undefined if it has none. */
export function blanked(entry: Entry): unknown {
  const wordless = rewritten(entry, WORDS, (text) => text && ERASED) ?? patchOf(entry);
  const bare = withField(wordless, 'attachments', () => []);
  return isDeepStrictEqual(bare, patchOf(entry)) ? undefined : bare;
}

/** All of a patch that no erasure changes. */
export function structureOf(patch: unknown): unknown {
  const bare = withField(patch, 'attachments', () => []);
  return [...WORDS, ...LABELS, 'sessionId'].reduce(
    (content, field) => withField(content, field, (value) => withStrings(value, () => '')),
    bare,
  );
}

export function withoutImages(patch: unknown, images: ReadonlySet<unknown>): unknown {
  const stays = (attachment: unknown): boolean =>
    !isObject(attachment) || !images.has(attachment.image);
  return withField(patch, 'attachments', (list) =>
    Array.isArray(list) ? list.filter(stays) : list,
  );
}

export function wordsOf(entry: Entry): string[] {
  const words: string[] = [];
  rewritten(entry, WORDS, (text) => {
    words.push(text);
    return text;
  });
  return words;
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') {
    return [value];
  }
  return isObject(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** A field at a time, since one name may be words in one verb and an outcome in another. */
function rewritten(entry: Entry, fields: string[], change: (text: string) => string): unknown {
  const original = patchOf(entry);
  const isKnown = understand(entry) !== undefined;
  let content = original;
  for (const field of fields.filter((each) => each !== STRUCTURE.get(entry.verb))) {
    const patch = withField(content, field, (value) => withStrings(value, change));
    if (!isDeepStrictEqual(patch, content) && (!isKnown || understand({ ...entry, patch }))) {
      content = patch;
    }
  }
  return content === original ? undefined : content;
}

function withField(value: unknown, field: string, change: (value: unknown) => unknown): unknown {
  return withChildren(value, (child, key) =>
    key === field ? change(child) : withField(child, field, change),
  );
}

function withStrings(value: unknown, change: (text: string) => string): unknown {
  return typeof value === 'string'
    ? change(value)
    : withChildren(value, (child) => withStrings(child, change));
}

function withChildren(value: unknown, change: (child: unknown, key?: string) => unknown): unknown {
  if (Array.isArray(value)) {
    return value.map((child) => change(child));
  }
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, child]) => [key, change(child, key)]))
    : value;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
