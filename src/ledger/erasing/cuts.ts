import { readEntries } from '../reader';
import { understand, type Entry, type Hash, type Interaction } from '../record';
import type { Store } from '../store';
import type { Needles } from './needles';

/** A record that is to lose its patch, and what is to stand in for that, if anything. */
export interface Cut {
  entry: Entry;
  remains?: unknown;
}

/** By the hash of the record. */
export type Cuts = Map<Hash, Cut>;

export type Segment = Interaction<'turn.said' | 'turn.thought' | 'turn.quoted' | 'shell.printed'>;

export const SEGMENT_VERBS = ['turn.said', 'turn.thought', 'turn.quoted', 'shell.printed'];

/** Half of an image or an edit is of no use, so these leave no remains. */
export const WHOLE_VERBS = ['workspace.edit', 'blob.added', 'image.added'];

export function cut(cuts: Cuts, entry: Entry, remains?: unknown): void {
  cuts.set(entry.hash, { entry, remains });
}

export function isSegment(record: Interaction | undefined): record is Segment {
  return record !== undefined && SEGMENT_VERBS.includes(record.verb);
}

/** Also those that this version does not understand, and those that are erased. */
export function entriesOf(store: Store, artifact: string): Promise<Entry[]> {
  return readEntries(store, { artifacts: [artifact] });
}

/** Cuts the segments of one text for which `change`, given them all, has other words. */
export function cutSegments(cuts: Cuts, entries: Entry[], change: Needles['strikeAcross']): void {
  const segments = entries.flatMap((entry) => {
    const record = understand(entry);
    return isSegment(record) ? [{ entry, patch: record.patch }] : [];
  });
  const texts = change(segments.map(({ patch }) => patch.text));
  for (const [index, { entry, patch }] of segments.entries()) {
    if (texts[index] !== patch.text) {
      cut(cuts, entry, { ...patch, text: texts[index] });
    }
  }
}

/** The lines that an edit adds, and where a link that it makes leads. */
export function linesOf({ patch }: Interaction<'workspace.edit'>): string[] {
  return patch.hunks.flatMap(({ form, adds }) => (form?.type === 'link' ? [form.target] : adds));
}
