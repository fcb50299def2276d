import { describe, expect, test } from 'vitest';
import { ABSENT, Replica, text, words } from './support/replica';

const start = (all = 'a b c'): Replica => Replica.startingWith(words(all));

function cardsOf({ conflicts }: Replica): string[][] {
  return conflicts.map(({ drafts }) => drafts.map(({ content }) => content.lines.join('')).sort());
}

describe('a line', () => {
  test('put above a replacement stays above the line that comes back', () => {
    const replica = start();
    const replaced = replica.edit('ada', words('a B c'));
    replica.edit('bo', words('a first B c'));
    replica.undo(replaced);
    replica.edit('bo', words('a first second b c'));

    expect(replica.words).toBe('a first second b c');
  });

  test('put above a replacement stays above the one that beats it', () => {
    for (const home of 'stuvwxyz') {
      const replica = start();
      const other = replica.fork(home);
      replica.edit('ada', words('a ada c'));
      replica.edit('bo', words('a above ada c'));
      other.edit('owner', words('a mine c'));

      expect(replica.receive(other.records).words).toBe('a above mine c');
    }
  });

  test('that was undone, written again and redone is there once', () => {
    const replica = start();
    const added = replica.edit('ada', words('a new b c'));
    replica.undo(added);
    replica.edit('bo', words('a new b c'));
    replica.redo(added);

    expect(replica.words).toBe('a new b c');
  });

  test('that two add, one of them with a change beside it, is there once', () => {
    const replica = start();
    replica.edit('bo', words('A new b c'), replica.edit('ada', words('a new b c')));

    expect(cardsOf(replica)).toEqual([['A\nnew\n', 'a\nnew\n']]);
  });

  test('of a deleted file does not come back into a new one', () => {
    const replica = start();
    const removal = replica.edit('ada', words('a c'));
    replica.edit('bo', ABSENT);
    replica.edit('bo', words('x y'));
    replica.undo(removal);

    expect(replica.words).toBe('x y');
  });

  test('without an ending gets one when another follows, and can keep it', () => {
    const replica = start();
    replica.edit('bo', words('a b c d'), replica.edit('ada', text('a\nb\nc')));
    expect(replica.content).toEqual(words('a b c d'));

    replica.edit('cy', words('a b c'));
    expect(replica.content).toEqual(words('a b c'));
  });
});

describe('a conflict', () => {
  test('is raised for a whole file that one deletes and another changes', () => {
    const replica = start();
    replica.edit('bo', words('a B c'), replica.edit('ada', ABSENT));

    expect(cardsOf(replica)).toEqual([['', 'a\nB\nc\n']]);
  });

  test('has a draft for each of one author’s attempts that cannot stand together', () => {
    const replica = start();
    const missed = replica.edit('outside', words('a other c'));
    missed.push(...replica.edit('ada', words('a first c'), [...missed]));
    replica.edit('ada', words('a second c'), missed);

    expect(cardsOf(replica)).toEqual([['first\n', 'other\n', 'second\n']]);
  });

  test('between the owner and an outside edit ends with the owner’s next edit there', () => {
    const replica = start();
    replica.edit('owner', words('a mine c'), replica.edit('outside', words('a other c')));
    replica.edit('owner', words('A mine c'));
    expect(cardsOf(replica)).toEqual([['mine\n', 'other\n']]);

    replica.edit('owner', words('A both c'));
    expect(cardsOf(replica)).toEqual([]);
  });

  test('that a human’s edit has settled stays settled under a formatter', () => {
    const replica = start();
    replica.edit('bo', words('a bo c'), replica.edit('ada', words('a ada c')));
    replica.edit('hana', words('a hana c'));
    replica.edit('outside', words('a HANA c'));

    expect(replica.losses).toEqual(['overridden']);
  });
});

describe('at scale', () => {
  const LONG = Array.from({ length: 30_000 }, (_, index) =>
    index % 5 === 4 ? '}\n' : `${index}\n`,
  );
  const marked = (lines: string[], every: number, offset: number, mark: string): string[] =>
    lines.map((line, index) => (index % every === offset ? mark + line : line));

  test('a formatter’s thousands of changes merge with a stale edit between them', () => {
    const replica = Replica.startingWith(text(LONG));
    const formatted = marked(LONG, 2, 0, '  ');
    const missed = replica.edit('outside', text(formatted));
    replica.edit('ada', text(marked(LONG, 10, 1, 'ada ')), missed);

    expect(replica.content.lines.join('')).toBe(marked(formatted, 10, 1, 'ada ').join(''));
    expect(replica.losses).toEqual([]);
  });

  test('thousands of clashes are one conflict', () => {
    const replica = Replica.startingWith(text(LONG));
    const missed = replica.edit('outside', text(marked(LONG, 10, 0, '  ')));
    const content = text(marked(LONG, 10, 0, 'ada '));
    replica.edit('ada', content, missed);
    const [conflict, ...others] = replica.conflicts;
    replica.take(conflict, conflict.drafts.find(({ isShown }) => !isShown).hunks);

    expect(others).toHaveLength(0);
    expect(replica.content.lines.join('')).toBe(content.lines.join(''));
  });

  test('one late edit by the owner overrides 2,000 edits of a line', () => {
    const replica = start();
    const other = replica.fork('other');
    for (let count = 0; count < 2000; count++) {
      replica.edit('ada', words(`a ${count} c`));
    }
    other.edit('owner', words('a mine c'));

    expect(replica.receive(other.records).words).toBe('a mine c');
    expect(replica.losses).toEqual(Array(2000).fill('overridden'));
  });
});
