import type { Entry } from '../record';
import type { Caches } from './caches';
import type { Checkpoints } from './checkpoints';
import type { Intake } from './intake';
import type { Journal } from './journal';
import type { PackedEntry, Patches } from './patches';
import type { Answer } from './protocol';
import type { Records } from './records';
import type { Outcome } from './table';

const CHANGES: unknown[] = ['adopted', 'earlier'] satisfies Outcome[];

export interface AppendingParts {
  records: Records;
  intake: Intake;
  journal: Journal;
  patches: Patches;
  checkpoints: Checkpoints;
  caches: Caches;
}

/** The entries are on disk when this returns. */
export function append(parts: AppendingParts, json: string): Answer<'append'> {
  const entries = JSON.parse(json) as Entry[];
  const isNew = entries.length > 0 && parts.intake.areSurelyNew(entries.map(({ hash }) => hash));
  return isNew ? appendNew(parts, entries, json) : merge(parts, entries);
}

function appendNew(parts: AppendingParts, entries: Entry[], json: string): Answer<'append'> {
  const { intake, patches } = parts;
  const first = intake.lastSeq + 1;
  const packed = entries.map((entry) => patches.pack(entry));
  const isAsGiven = packed.every((each, index) => each === entries[index]);
  write(parts, packed, isAsGiven ? json : undefined);
  intake.add(packed);
  return packed.map((_, index) => first + index);
}

/** For entries of which some may be held. */
function merge(parts: AppendingParts, entries: Entry[]): Answer<'append'> {
  const { records, intake, patches, caches } = parts;
  intake.drain();
  // Neither the journal nor a patch's file may get back what was erased.
  const gone = new Set(records.withoutPatch(entries.map(({ hash }) => hash)));
  const packed = entries.map((entry) =>
    patches.pack(gone.has(entry.hash) ? { ...entry, patch: null } : entry),
  );
  // The journal is written inside the transaction, so a failed write rolls the table back.
  const seqs = records.recent.transaction(() => {
    let seq = records.lastSeq;
    const outcomes = packed.map((entry) => records.add(entry));
    const changes = packed.filter((_, index) => outcomes[index] !== 'known');
    caches.willChange(packed.filter((_, index) => CHANGES.includes(outcomes[index])));
    if (changes.length > 0) {
      write(parts, changes);
    }
    return packed.map(({ hash }, index) => {
      if (outcomes[index] === 'adopted') {
        return records.recent.seqOf(hash);
      }
      return outcomes[index] === 'new' ? ++seq : undefined;
    });
  });
  intake.didPass(packed);
  return seqs;
}

function write(
  { journal, checkpoints }: AppendingParts,
  batch: PackedEntry[],
  json?: string,
): void {
  checkpoints.journalGrew(journal.append(batch, json));
}
