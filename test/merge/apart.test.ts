import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { wipedOut } from '../../src/ledger/files/missed';
import type { Edit } from '../../src/ledger/files/parts';
import { Replica, words, type Author } from './support/replica';
import { check } from './support/runs';
import { anyAuthor } from './support/simulator';

const RUNS = 200;
const WRITERS = 3;

/** One of the writers puts `count` lines somewhere. */
interface Work {
  writer: number;
  count: number;
}

/** A line of the first text. The last slot has only the gap, at the end of the file. */
interface Slot {
  above?: Work;
  instead?: Work;
}

const work = fc.option(fc.record({ writer: fc.nat(WRITERS - 1), count: fc.nat(3) }), {
  nil: undefined,
  freq: 3,
});

const slots = fc
  .array(fc.record({ above: work, instead: work }), { minLength: 1, maxLength: 12, size: 'max' })
  .map((all) =>
    all.map(({ above, instead }, index): Slot => {
      // A gap between two lines that one writer replaces is part of that writer's change.
      const isInside = instead && instead.writer === all[index - 1]?.instead?.writer;
      return { above: isInside ? undefined : above, instead };
    }),
  );

/** The model: the text with the changes of some writers, as of one of their edits. */
function modelOf(all: Slot[], writers: number[], round = 'v1'): string {
  const linesOf = (done: Work | undefined, name: string) =>
    done && writers.includes(done.writer)
      ? Array.from({ length: done.count }, (_, step) => `${round}.${name}.${step}`)
      : undefined;
  const parts = all.flatMap(({ above, instead }, index) => [
    linesOf(above, `above${index}`) ?? [],
    index < all.length - 1 ? (linesOf(instead, `instead${index}`) ?? [`line${index}`]) : [],
  ]);
  return parts.flat().join(' ');
}

/** Writes the whole file, by one who knows only its first text and its own edits. */
function writeStale(replica: Replica, author: Author, writer: number, all: string): void {
  const { history, records } = replica;
  const [scope, content] = [String(writer), words(all)];
  const unread = (records.slice(1) as Edit[]).filter(({ patch }) => patch.scope !== scope);
  replica.edit(author, content, wipedOut(history, unread, history.current, content), { scope });
}

/** The writers work on machines of their own, or on one from a stale read. */
function madeBy(authors: Author[], all: Slot[], deliver: 'replicas' | 'stale'): Replica {
  const replica = Replica.startingWith(words(modelOf(all, [])));
  const forks = authors.map((_, writer) => replica.fork(`home${writer}`));
  authors.forEach((author, writer) => {
    if (deliver === 'replicas') {
      forks[writer].edit(author, words(modelOf(all, [writer])));
      replica.receive(forks[writer].records);
    } else {
      writeStale(replica, author, writer, modelOf(all, [writer]));
    }
  });
  return replica;
}

describe('edits that do not overlap', () => {
  const authors = fc.array(anyAuthor, { minLength: WRITERS, maxLength: WRITERS });

  test.each(['replicas', 'stale'] as const)('all survive, in order (%s)', (deliver) => {
    const property = fc.property(authors, slots, (who, all) => {
      const replica = madeBy(who, all, deliver);

      expect(replica.words).toBe(modelOf(all, [0, 1, 2]));
      expect(replica.losses).toEqual([]);
    });
    check(RUNS, property);
  });

  test('all survive when each writer goes on to change its own lines', () => {
    const property = fc.property(authors, slots, (who, all) => {
      const replica = Replica.startingWith(words(modelOf(all, [])));
      const forks = who.map((_, writer) => replica.fork(`home${writer}`));
      forks.forEach((fork, writer) => {
        fork.edit(who[writer], words(modelOf(all, [writer])));
        fork.edit(who[writer], words(modelOf(all, [writer], 'v2')));
        replica.receive(fork.records);
      });

      expect(replica.words).toBe(modelOf(all, [0, 1, 2], 'v2'));
    });
    check(RUNS, property);
  });

  test('all survive two rounds of stale writes, in a text full of repeated lines', () => {
    const lines = fc.array(fc.constantFrom('{', '}', '}', 'x', 'y'), { maxLength: 6 });
    const part = fc.record({ writer: fc.nat(WRITERS - 1), rounds: fc.tuple(lines, lines, lines) });
    const property = fc.property(authors, fc.array(part, { maxLength: 5 }), (who, parts) => {
      const textOf = (writers: number[], round: number) =>
        parts
          .flatMap(({ writer, rounds }, index) => [
            ...rounds[writers.includes(writer) ? round : 0],
            // So many that no diff would give them up for a match elsewhere.
            ...Array.from({ length: 12 }, (_, step) => `fence${index}.${step}`),
          ])
          .join(' ');
      const replica = Replica.startingWith(words(textOf([], 0)));
      for (const round of [1, 2]) {
        who.forEach((author, writer) =>
          writeStale(replica, author, writer, textOf([writer], round)),
        );

        expect(replica.words).toBe(textOf([0, 1, 2], round));
        expect(replica.losses).toEqual([]);
      }
    });
    check(RUNS, property);
  });

  test('come out one by one, and leave the others', () => {
    const property = fc.property(authors, slots, fc.nat(WRITERS - 1), (who, all, undone) => {
      const replica = madeBy(who, all, 'replicas');
      const hunks = replica.history.hunksOf(replica.records[undone + 1].hash);
      replica.undo(hunks.map(({ id }) => id));

      const others = [0, 1, 2].filter((writer) => writer !== undone);
      expect(replica.words).toBe(modelOf(all, others));
    });
    check(RUNS, property);
  });
});

describe('edits of the same lines', () => {
  test('go to the owner, then a human, then an agent, and only those lines are lost', () => {
    const RANKED: Author[] = ['owner', 'hana', 'ada'];
    const wishes = fc.array(fc.subarray(RANKED), { minLength: 1, maxLength: 10 });
    const order = fc.shuffledSubarray(RANKED, { minLength: RANKED.length });
    const property = fc.property(wishes, order, (lines, writers) => {
      const textOf = (among: Author[]) =>
        lines.map((all, index) => `${all.find((each) => among.includes(each)) ?? 'line'}${index}`);
      const replica = Replica.startingWith(words(textOf([]).join(' ')));
      const missed: string[] = [];
      for (const writer of writers) {
        missed.push(...replica.edit(writer, words(textOf([writer]).join(' ')), [...missed]));
      }

      expect(replica.words).toBe(textOf(RANKED).join(' '));
      expect(replica.losses).toEqual(lines.flatMap((all) => all.slice(1).map(() => 'overridden')));
    });
    check(RUNS, property);
  });

  test('come once when several writers make the same change', () => {
    const property = fc.property(fc.array(anyAuthor, { minLength: 2 }), slots, (who, all) => {
      const replica = Replica.startingWith(words(modelOf(all, [])));
      const forks = who.map((_, index) => replica.fork(`home${index}`));
      const same = modelOf(all, [0, 1]);
      forks.forEach((fork, index) => {
        fork.edit(who[index], words(same));
        replica.receive(fork.records);
      });

      expect(replica.words).toBe(same);
      expect(replica.conflicts).toEqual([]);
    });
    check(RUNS, property);
  });
});
