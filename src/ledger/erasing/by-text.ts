import { erasedBy, isErasure, patchOfErasure } from '../erasure';
import { scan, type Scan } from '../reader';
import { understand, type Entry, type Hash, type Interaction } from '../record';
import type { Store } from '../store';
import { cut, cutSegments, entriesOf, isSegment, linesOf, WHOLE_VERBS, type Cuts } from './cuts';
import type { Needles } from './needles';
import { patchOf, stringsIn, struck } from './words';

/** Digits turn up in hashes and ids by chance. */
const MADE_BY_QUIPU = /^([a-z]+:)?[0-9a-f]{16,64}(\/\d+)?$/;

export interface Findings {
  cuts: Cuts;
  /** They hold a needle in their structure, such as a path, which cannot be erased. */
  stuck: Entry[];
}

/** Every record that holds one of the needles, reading a page at a time. */
export async function findByText(
  store: Store,
  needles: Needles,
  filter: Scan = {},
): Promise<Findings> {
  const findings: Findings = { cuts: new Map(), stuck: [] };
  /** The end of each text so far, as a needle may lie across its segments. */
  const tails = new Map<string, string>();
  const texts = new Set<string>();
  const inRemains = new Set<Hash>();
  for await (const entry of scan(store, filter)) {
    const record = understand(entry);
    const { artifact } = entry.target;
    if (isSegment(record)) {
      const text = (tails.get(artifact) ?? '') + record.patch.text;
      // A slice would keep the whole segment alive.
      tails.set(artifact, structuredClone(text.slice(-needles.reach)));
      if (needles.areIn(text)) {
        texts.add(artifact);
      }
    } else if (!isErasure(entry)) {
      examine(findings, entry, record, needles);
    } else if (stringsIn(patchOfErasure(entry)?.remains).some((text) => needles.areIn(text))) {
      inRemains.add(erasedBy(entry));
    }
  }
  for (const artifact of texts) {
    const entries = await entriesOf(store, artifact);
    cutSegments(findings.cuts, entries, (pieces) => needles.strikeAcross(pieces));
  }
  // The remains that a third home gave a record are not read as its words, but they are stored.
  for (const entry of await store.get([...inRemains])) {
    if (patchOf(entry) === undefined) {
      cut(findings.cuts, entry);
    }
  }
  return findings;
}

function examine(
  { cuts, stuck }: Findings,
  entry: Entry,
  record: Interaction | undefined,
  needles: Needles,
): void {
  const holds = (value: unknown): boolean =>
    stringsIn(value).some((text) => needles.areIn(text) && !MADE_BY_QUIPU.test(text));
  let left: unknown;
  if (record && WHOLE_VERBS.includes(record.verb)) {
    if (isInBytes(record, needles)) {
      cut(cuts, entry);
    }
  } else if (stringsIn(patchOf(entry)).some((text) => needles.areIn(text))) {
    const remains = struck(entry, needles);
    left = remains ?? patchOf(entry);
    if (remains !== undefined) {
      cut(cuts, entry, remains);
    }
  }
  if (holds([entry.target, left])) {
    stuck.push(entry);
  }
}

/** An edit's Yjs update only orders its lines, and holds none of their text. */
function isInBytes(record: Interaction, needles: Needles): boolean {
  if (record.verb === 'blob.added' || record.verb === 'image.added') {
    return needles.areInBytes(Buffer.from(record.patch.data, 'base64'));
  }
  return record.verb === 'workspace.edit' && needles.areIn(linesOf(record).join(''));
}
