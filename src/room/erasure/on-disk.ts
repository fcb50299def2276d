import type { Cuts } from '../../ledger/erasing/cuts';
import type { Needles } from '../../ledger/erasing/needles';
import { contentOf } from '../../ledger/files/content';
import { marksOf } from '../../ledger/files/lingering';
import { pathOfArtifact } from '../../ledger/files/patches';
import { ABSENT, type Snapshot } from '../../ledger/files/snapshot';
import { homeOf } from '../../ledger/folds/actor';
import type { Entry } from '../../ledger/record';
import { tryReading } from '../files/checkout/disk';
import type { RoomParts } from '../parts';

/** The file of this disk that an entry is about, if any. */
export function pathOf({ target, actor, imported }: Entry, home: string): string | undefined {
  const isOwnFile = target.artifact.startsWith('file:') && homeOf(actor) === home && !imported;
  return isOwnFile ? pathOfArtifact(target.artifact) : undefined;
}

/** For each file that loses an edit, the marks of what it still holds of the erased content. */
export function lingeringIn(
  { ledger, files }: RoomParts,
  cuts: Cuts,
  needles: Needles,
): Map<string, string[]> {
  const entries = [...cuts.values()].map(({ entry }) => entry);
  const artifacts = new Set(entries.map(({ target }) => target.artifact));
  const paths = new Set(entries.flatMap((entry) => pathOf(entry, ledger.home) ?? []));
  return new Map(
    [...paths].sort().map((path) => {
      const snapshot = tryReading(files.checkouts.fileOf(path)) ?? ABSENT;
      return [path, marksIn(snapshot, needles, artifacts)];
    }),
  );
}

function marksIn(snapshot: Snapshot, needles: Needles, erased: Set<string>): string[] {
  const content = contentOf(snapshot);
  const { form, lines } = content;
  switch (form.type) {
    case 'text':
      return [...new Set(marksOf({ form, lines: lines.filter((line) => needles.areIn(line)) }))];
    case 'link':
      return needles.areIn(form.target) ? marksOf(content) : [];
    case 'binary': {
      const holds = snapshot.type === 'file' && needles.areInBytes(snapshot.bytes);
      return holds || erased.has(`blob:${form.blob}`) ? marksOf(content) : [];
    }
    default:
      return [];
  }
}
