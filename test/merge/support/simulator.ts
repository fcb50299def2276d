import fc from 'fast-check';
import { wipedOut } from '../../../src/ledger/files/missed';
import { idsOf, type FileRecord } from '../../../src/ledger/files/parts';
import { applied, change, choice, pick, type Change } from './changes';
import { AUTHORS, Replica, words, type Author } from './replica';

export const anyAuthor = fc.constantFrom(...(Object.keys(AUTHORS) as Author[]));

/** What may happen to a file on three machines. */
export function stories(
  author: fc.Arbitrary<Author> = anyAuthor,
  edits: fc.Arbitrary<Change> = change,
): fc.Arbitrary<Step[]> {
  const step = <Type extends string, Fields>(
    weight: number,
    type: Type,
    fields: { [Key in keyof Fields]: fc.Arbitrary<Fields[Key]> },
  ) => ({ weight, arbitrary: fc.record({ type: fc.constant(type), on: choice, ...fields }) });
  const steps = fc.oneof(
    step(10, 'edit', { author, change: edits, unread: fc.constantFrom(0, 0, 1, 2, 4) }),
    step(3, 'pull', { from: choice }),
    step(2, 'deliver', { records: fc.array(choice, { maxLength: 6 }) }),
    step(2, 'undo', { which: choice, isWhole: fc.boolean() }),
    step(1, 'redo', { which: choice }),
    step(2, 'resolve', { which: choice, draft: choice }),
  );
  return fc.array(steps as fc.Arbitrary<Step>, { maxLength: 24, size: 'max' });
}

type Step = { on: number } & (
  | { type: 'edit'; author: Author; change: Change; unread: number }
  | { type: 'pull'; from: number }
  | { type: 'deliver'; records: number[] }
  | { type: 'undo'; which: number; isWhole: boolean }
  | { type: 'redo'; which: number }
  | { type: 'resolve'; which: number; draft: number }
);

/** Plays the story, and then lets every replica have every record. */
export function play(story: Step[]): Replica[] {
  const first = Replica.startingWith(words('a b c d e f g h'), 'one');
  const replicas = [first, first.fork('two'), first.fork('three')];
  story.forEach((step, index) => perform(step, replicas, `s${index}`));
  const all = recordsOf(replicas);
  return replicas.map((replica) => replica.receive(all));
}

function perform(step: Step, replicas: Replica[], tag: string): void {
  const replica = pick(replicas, step.on);
  const { history, records } = replica;
  switch (step.type) {
    case 'edit': {
      const unread = records.slice(Math.max(1, records.length - step.unread));
      const content = applied(history.without(unread.flatMap(idsOf)).content, step.change, tag);
      replica.edit(step.author, content, wipedOut(history, unread, history.current, content));
      break;
    }
    case 'pull':
      replica.receive(pick(replicas, step.from).records);
      break;
    case 'deliver':
      replica.receive(step.records.map((number) => pick(recordsOf(replicas), number)));
      break;
    case 'undo': {
      const edits = records.slice(1).filter(({ verb }) => verb === 'workspace.edit');
      const hunks = edits.length > 0 ? idsOf(pick(edits, step.which)) : [];
      replica.undo(step.isWhole ? hunks : hunks.slice(0, 1));
      break;
    }
    case 'redo': {
      const undone = records.filter((record) => record.verb === 'workspace.undone');
      replica.redo(pick(undone, step.which)?.patch.hunks ?? []);
      break;
    }
    case 'resolve': {
      const conflict = pick(replica.conflicts, step.which);
      if (conflict) {
        replica.take(conflict, pick(conflict.drafts, step.draft).hunks);
      }
      break;
    }
  }
}

function recordsOf(replicas: Replica[]): FileRecord[] {
  return replicas.flatMap(({ records }) => records);
}
