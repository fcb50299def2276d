import { describe, expect, test } from 'vitest';
import { lackingOnDisk, missedWith, wipedOut } from '../../src/ledger/files/missed';
import { ABSENT, Replica, text, words } from './support/replica';

function edited() {
  const replica = Replica.startingWith(words('a b c d e'));
  const first = replica.edit('ada', words('A b c d e'));
  const second = replica.edit('bo', words('A b c d E'));
  return { replica, history: replica.history, first, second };
}

describe('the file on disk', () => {
  test('lacks nothing after an edit that saw everything, or with no history', () => {
    expect(lackingOnDisk(edited().history)).toEqual([]);
    expect(lackingOnDisk(new Replica().history)).toEqual([]);
  });

  test('lacks what its writer missed, later typing and marks, until the merge is written', () => {
    const { replica, history, first, second } = edited();
    replica.edit('cy', words('A b C d e'), second);
    const typed = replica.edit('owner', words('A B C d E'), [], { source: 'typed' });
    const undo = replica.undo(first);

    expect(lackingOnDisk(history)).toEqual([...second, ...typed, undo.hash]);
    expect(history.without(lackingOnDisk(history)).content).toEqual(words('A b C d e'));
    replica.append('outside', 'workspace.written', {});
    expect(lackingOnDisk(history)).toEqual([]);
  });
});

describe('one who holds a text', () => {
  test('has missed all since the version that it is', () => {
    const { history, first, second } = edited();

    expect(missedWith(history, words('A b c d E').lines)).toEqual([]);
    expect(missedWith(history, words('A b c d e').lines)).toEqual(second);
    expect(missedWith(history, words('a b c d e').lines)).toEqual([...first, ...second]);
  });

  test('whatever its line endings, or else since the one most like it', () => {
    const { history, second } = edited();

    expect(missedWith(history, text('A\r\nb\r\nc\r\nd\r\ne\r\n').lines)).toEqual(second);
    expect(missedWith(history, words('A b other d e').lines)).toEqual(second);
  });

  test('may hold what a stale writer left, which never was the merge', () => {
    const { replica, history, first, second } = edited();
    replica.edit('cy', words('a b C d e'), [...first, ...second]);

    expect(missedWith(history, words('a b C d e').lines)).toEqual([...first, ...second]);
  });

  test('may have missed an undo', () => {
    const { replica, history, first } = edited();
    const undo = replica.undo(first);

    expect(missedWith(history, words('A b c d E').lines)).toEqual([undo.hash]);
  });
});

describe('a write wipes out', () => {
  test('just the unread hunks that it does not hold, and a deletion all of them', () => {
    const { replica, history, first, second } = edited();
    const unread = replica.records.slice(1);

    expect(wipedOut(history, unread, history.current, words('A b C d e'))).toEqual(second);
    expect(wipedOut(history, unread, history.current, ABSENT)).toEqual([...first, ...second]);
  });

  test('all of a move, though a diff would pair its lines in another way', () => {
    const replica = Replica.startingWith(words('x } end'));
    const move = replica.edit('ada', words('} x end'));
    const { history, records } = replica;

    expect(wipedOut(history, records.slice(1), history.current, words('x } end'))).toEqual(move);
  });

  test('nothing that it holds, even right beside its own change', () => {
    const { replica, history } = edited();
    const content = words('A more B c d E');

    expect(wipedOut(history, replica.records.slice(1), history.current, content)).toEqual([]);
  });

  test('with an undo, all the unread hunks that it took out', () => {
    const replica = Replica.startingWith(words('a b c d'));
    const { history, records } = replica;
    replica.undo(replica.edit('ada', words('b c D')));
    const content = words('a b c mine');
    replica.edit('bo', content, wipedOut(history, records.slice(1), history.current, content));

    expect(replica.words).toBe('a b c mine');
  });

  test('an undo whose lines it brings back', () => {
    const { replica, history, first } = edited();
    const undo = replica.undo(first);

    expect(wipedOut(history, [undo], history.current, words('A b C d E'))).toEqual([undo.hash]);
  });
});
