import { groupBy } from '../../../common/group-by';
import { joinSpans, type Span } from '../../spans';
import { numberedIn, wordsIn } from '../../words';
import type { Patches } from '../patches';
import type { Records } from '../records';
import { gistsBefore, gistsBetween, type Gist } from './gists';

/** What the index knows of a run of records. */
export interface Passage {
  /** Undefined if they cannot be known, so that it may hold any. */
  words: Set<string> | undefined;
  /** Where its words may show. */
  spans: Span[];
}

/** These are shown with the rest of their artifact, as a result is with its call. */
const JOINED = /^(channel|message|turn|tool|shell|question)\.|^workspace\.changed$/;
/** A segment may end inside a word. */
const SEGMENTS = /^(turn\.(said|thought|quoted)|shell\.printed)$/;
/** The bytes and lines of files, which no search looks at. */
const UNSEARCHED: Record<string, string[]> = {
  'blob.added': ['data'],
  'image.added': ['data'],
  'workspace.edit': ['hunks', 'update', 'parents', 'missed', 'hidden', 'root', 'client'],
  'workspace.read': ['parents'],
  'workspace.written': ['parents'],
};
/** Each passage reads all that came before on its artifacts, which must not grow without end. */
const MOST_EARLIER = 2000;

export function isJoined(verb: string): boolean {
  return JOINED.test(verb);
}

/**
 * The records from one `seq` to another, with the earlier ones that they are shown with. So the last
 * passage that has a part of a call or a reply has all of its words and all of its times, and no
 * passage has to change when more arrives.
 */
export function readPassage(
  records: Records,
  patches: Patches,
  first: number,
  last: number,
): Passage {
  const own = gistsBetween(records, first, last);
  const joined = own.filter(({ verb }) => isJoined(verb)).map(({ artifact }) => artifact);
  const earlier = gistsBefore(records, first, [...new Set(joined)], MOST_EARLIER);
  const times = own.map(({ time }) => time);
  if (earlier.length >= MOST_EARLIER) {
    const [oldest] = records.query({ artifacts: joined, limit: 1 });
    const [newest] = records.query({ artifacts: joined, newestFirst: true, limit: 1 });
    const ends = [oldest, newest].flatMap((entry) => entry?.time ?? []);
    return { words: undefined, spans: [spanOf([...times, ...ends])] };
  }
  const all = [...earlier, ...own].map((gist) => withPatch(gist, patches));
  const isLost = all.some(({ patch }) => patch === undefined);
  return {
    words: isLost ? undefined : wordsOf([...all.flatMap(textsOf), ...wholes(all)]),
    spans: joinSpans([spanOf(times), ...earlier.map(({ time }): Span => [time, time])]),
  };
}

function wordsOf(texts: string[]): Set<string> {
  // The last one ends its line too, since a view may go on after a number there.
  const text = `${texts.join('\n')}\n`;
  return new Set([...wordsIn(text), ...numberedIn(text).map(({ word }) => word)]);
}

function spanOf(times: number[]): Span {
  return [Math.min(...times), Math.max(...times)];
}

/** A file that is lost may be restored, so its patch stays undefined. */
function withPatch(gist: Gist, patches: Patches): Gist {
  if (gist.apart === undefined) {
    return gist;
  }
  const isAllBytes = gist.verb === 'blob.added';
  return { ...gist, patch: isAllBytes ? null : (patches.load(gist.apart) ?? undefined) };
}

function textsOf({ actor, artifact, verb, patch }: Gist): string[] {
  const texts = [actor, artifact, verb];
  const unsearched = Object.hasOwn(UNSEARCHED, verb) ? UNSEARCHED[verb] : undefined;
  // Without recursion, since a record from elsewhere may nest as deep as it likes.
  for (const values = [patch]; values.length > 0;) {
    const value = values.pop();
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
      texts.push(String(value));
    } else if (Array.isArray(value)) {
      value.forEach((each) => values.push(each));
    } else if (value) {
      for (const [key, each] of Object.entries(value)) {
        values.push(key, unsearched?.includes(key) ? null : each);
      }
    }
  }
  return texts;
}

/** Each reply, thought or output that came in segments, in one piece. */
function wholes(gists: Gist[]): string[] {
  const segments = gists.filter(({ verb }) => SEGMENTS.test(verb)).sort((a, b) => a.time - b.time);
  return [...groupBy(segments, ({ actor, artifact }) => `${actor} ${artifact}`).values()].map(
    (group) => group.map(({ patch }) => textOfSegment(patch)).join(''),
  );
}

function textOfSegment(patch: unknown): string {
  const { text } = (patch ?? {}) as { text?: unknown };
  return typeof text === 'string' ? text : '';
}
