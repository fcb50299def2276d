import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { standingOf } from '../../src/ledger/files/parts';
import { linesIn } from '../../src/ledger/files/version';
import { applied, change, changes, choice, pick } from './support/changes';
import { outcomeOf, Replica, text } from './support/replica';
import { check } from './support/runs';
import { anyAuthor, play, stories } from './support/simulator';

const RUNS = 200;

describe('whatever has happened to a file', () => {
  test('any order of delivery gives the same text, winners and cards', () => {
    const arrivals = fc.array(fc.tuple(choice, fc.boolean()), { maxLength: 60, size: 'max' });
    const property = fc.property(stories(), arrivals, (story, early) => {
      const [first, ...others] = play(story);
      const late = new Replica();
      for (const [number, looks] of early) {
        late.receive([pick(first.records, number)]);
        if (looks) {
          outcomeOf(late);
        }
      }
      late.receive(first.records.toReversed());

      for (const replica of [...others, late, first.fork('fresh')]) {
        expect(outcomeOf(replica)).toEqual(outcomeOf(first));
      }
    });
    check(RUNS, property);
  });

  test('no line is replaced twice, or is in the file twice', () => {
    // With repeated lines a diff may take a line as moved, and an undo then brings back the first.
    const property = fc.property(stories(anyAuthor, changes('fresh')), (story) => {
      const [{ history }] = play(story);
      const { lines, losses } = history.current;
      for (const { removers } of history.weave.lines()) {
        expect(removers.filter((hunk) => !losses.has(hunk)).length).toBeLessThan(2);
      }
      const shown = lines.map((line) => line.text.trim());
      expect(shown).toEqual([...new Set(shown)]);
    });
    check(RUNS, property);
  });

  test('an edit that has seen it all gives exactly what its author wrote', () => {
    const edits = fc.array(fc.tuple(anyAuthor, change), { minLength: 1, maxLength: 4 });
    const property = fc.property(stories(), edits, (story, later) => {
      const [replica] = play(story);
      later.forEach(([author, change], index) => {
        const content = applied(replica.content, change, `later${index}`);
        replica.edit(author, content);
        expect(replica.content).toEqual(content);
      });
    });
    check(RUNS, property);
  });

  test('undo then redo restores the file', () => {
    const property = fc.property(stories(), fc.array(choice), (story, numbers) => {
      const [replica] = play(story);
      const { history, records, content } = replica;
      const standing = records
        .flatMap(({ hash }) => history.hunksOf(hash))
        .filter((hunk) => !history.current.losses.has(hunk));
      const hunks = numbers.flatMap((number) => pick(standing, number)?.id ?? []);
      replica.undo(hunks);
      replica.redo(hunks);

      expect(replica.content).toEqual(content);
    });
    check(RUNS, property);
  });

  test('undo of the latest edit gives the file as it was before', () => {
    const property = fc.property(stories(), anyAuthor, change, (story, author, change) => {
      const [replica] = play(story);
      const before = replica.content;
      replica.undo(replica.edit(author, applied(before, change, 'last')));

      expect(replica.content).toEqual(before);
    });
    check(RUNS, property);
  });

  test('a formatter raises no conflict and costs nobody a hunk', () => {
    const property = fc.property(stories(), fc.integer({ min: 1, max: 3 }), (story, every) => {
      const [replica] = play(story);
      const fates = () => outcomeOf(replica).losses.map(({ id, kind }) => [id, kind]);
      const before = fates();
      const { form, lines } = replica.content;
      const formatted = lines.map((line, index) => (index % every === 0 ? `  ${line}` : line));
      replica.edit('outside', { form, lines: formatted });

      expect(fates()).toEqual(before);
    });
    check(RUNS, property);
  });
});

describe('any conflict', () => {
  test('shows one of its drafts, and between equals that is A', () => {
    const equals = fc.constantFrom('ada', 'bo', 'cy' as const);
    const property = fc.property(fc.oneof(stories(), stories(equals)), (story) => {
      const unresolved = story.filter(({ type }) => type !== 'resolve');
      for (const { drafts } of play(unresolved)[0].conflicts) {
        const hashes = drafts.map(({ hash }) => hash);
        const ranks = drafts.flatMap(({ hunks }) => hunks).map(({ edit }) => standingOf(edit));
        expect(hashes).toEqual(hashes.toSorted());
        expect(drafts.length).toBeGreaterThan(1);
        expect(drafts.filter(({ isShown }) => isShown)).toHaveLength(1);
        expect(drafts[0].isShown || new Set(ranks).size > 1).toBe(true);
      }
    });
    check(RUNS, property);
  });

  test('ends when a draft is taken, with just the text that its card showed', () => {
    const property = fc.property(stories(), choice, choice, (story, which, letter) => {
      const [replica] = play(story);
      const conflict = pick(replica.conflicts, which);
      fc.pre(conflict !== undefined);
      const { hunks, content } = pick(conflict.drafts, letter);
      const { from, to } = linesIn(replica.history.current, conflict.region);
      const expected = replica.content.lines.toSpliced(from, to - from, ...content.lines);
      replica.take(conflict, hunks);

      const { losses } = replica.history.current;
      const drafted = conflict.drafts.flatMap((draft) => draft.hunks);
      // The line above may gain or lose the ending that the merge lends it.
      const trimmed = (lines: string[]) => lines.map((line) => line.trimEnd());
      expect(replica.content.form).toEqual(content.form);
      expect(trimmed(replica.content.lines)).toEqual(trimmed(expected));
      expect(replica.content.lines.slice(from, from + content.lines.length)).toEqual(content.lines);
      expect(hunks.filter((hunk) => losses.has(hunk)).map(({ id }) => id)).toEqual([]);
      expect(drafted.map((hunk) => losses.get(hunk)?.kind)).not.toContain('conflict');
    });
    check(RUNS, property);
  });

  test('ends when the owner rewrites the lines that it shows', () => {
    const property = fc.property(stories(), (story) => {
      const [replica] = play(story);
      const { lines, losses } = replica.history.current;
      const visible = new Set(lines.map(({ hunk }) => hunk));
      const held = [...losses.keys()].filter((hunk) => {
        const { kind, to } = losses.get(hunk);
        return kind === 'conflict' && to.some((winner) => visible.has(winner));
      });
      fc.pre(held.length > 0);
      replica.edit('owner', text('mine\n'));

      const kinds = held.map((hunk) => replica.history.current.losses.get(hunk)?.kind);
      expect(new Set(kinds)).toEqual(new Set(['overridden']));
    });
    check(RUNS, property);
  });
});
