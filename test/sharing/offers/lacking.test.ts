import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ABSENT, text } from '../../merge/support/replica';
import { applied, changes } from '../../merge/support/changes';
import { Home } from './homes';

function pair(start = 'a b c d e', other = start): [Home, Home] {
  return [new Home('one', start), new Home('two', other)];
}

describe('what a home lacks', () => {
  test('is the other’s work, and not what else differs between their commits', () => {
    const [ours, theirs] = pair('old a b c d e', 'a b c d e new');
    theirs.write('ada', 'a b C d e new');
    theirs.pull('a b C d e newer');
    expect(ours.offersOf(theirs)).toEqual(['c>C']);
    ours.takeFrom(theirs);
    expect(ours.words).toBe('old a b C d e');
    expect([ours.offersOf(theirs), theirs.offersOf(ours)]).toEqual([[], []]);
  });

  test('merges beside our own changes, in our line endings', () => {
    const [ours, theirs] = [new Home('one', text('a\r\nb\r\nc\r\n')), new Home('two', 'a b c')];
    ours.write('owner', text('A\r\nb\r\nc\r\n'));
    theirs.write('ada', 'a B c more');
    ours.takeFrom(theirs);
    expect(ours.content.lines.join('')).toBe('A\r\nB\r\nc\r\nmore\r\n');
    expect(theirs.offersOf(ours)).toEqual(['a>A']);
  });

  test('is nothing after an undo, a change back, or a switch to another branch', () => {
    const [ours, theirs] = pair();
    theirs.undo(theirs.write('ada', 'A b c d e'));
    theirs.write('ada', 'a b C d e');
    theirs.write('ada', 'a b c d e');
    theirs.write('ada', 'a b c d E');
    theirs.pull('a b c d other');
    expect(ours.offersOf(theirs)).toEqual([]);
  });

  test('is the work as a formatter has left it', () => {
    const [ours, theirs] = pair();
    theirs.write('ada', 'a b f(x) d e');
    theirs.pull('a b f( x ); d e');
    expect(ours.offersOf(theirs)).toEqual(['c>f( x );']);
  });

  test('leaves out what git has brought, even if we have changed it since', () => {
    const [ours, theirs] = pair();
    theirs.write('ada', 'a b C d e');
    ours.pull('a b C d e');
    expect(ours.offersOf(theirs)).toEqual([]);
    ours.write('bo', 'a b mine d e');
    expect([ours.offersOf(theirs), theirs.offersOf(ours)]).toEqual([[], ['C>mine']]);
  });

  test('goes on from the version that git has brought', () => {
    const [ours, theirs] = [new Home('one', ABSENT), new Home('two', ABSENT)];
    theirs.write('ada', 'a b c d e');
    ours.pull('a b c d e');
    theirs.write('ada', 'a B c d e');
    ours.write('bo', 'a b c D e');
    expect([ours.offersOf(theirs), theirs.offersOf(ours)]).toEqual([['b>B'], ['d>D']]);
  });

  test('keeps uncommitted work when both pull something else', () => {
    const [ours, theirs] = pair();
    theirs.write('ada', 'A b c d e');
    theirs.pull('A b c d e x y z');
    ours.pull('a b c d e x y z');
    expect(ours.offersOf(theirs)).toEqual(['a>A']);
  });

  test('includes a change back to what we had before we took theirs', () => {
    const [ours, theirs] = pair();
    theirs.write('ada', 'a b C d e');
    ours.takeFrom(theirs);
    theirs.write('owner', 'a b c d e');
    expect(ours.offersOf(theirs)).toEqual(['C>c']);
  });

  test('is a clash where our lines are not those that it changed', () => {
    const [ours, theirs] = pair('a b other d e', 'a b c d e');
    theirs.write('ada', 'A b C d e');
    expect(ours.offersOf(theirs)).toEqual(['a>A', 'other>C!']);
  });

  test('does not add a block twice because a diff has slid', () => {
    const [ours, theirs] = pair('f { x } g { y }');
    theirs.write('ada', 'f { x } h { x } g { y }');
    ours.write('bo', 'F { x } h { x } g { Y }');
    expect(ours.offersOf(theirs)).toEqual([]);
  });

  test('is offered again once its taking is undone', () => {
    const [ours, theirs] = pair();
    theirs.write('ada', 'a b C d e');
    ours.takeFrom(theirs);
    ours.undo(ours.history.hunksOf(ours.records.at(-1).hash).map(({ id }) => id));
    expect(ours.offersOf(theirs)).toEqual(['c>C']);
  });
});

describe('whatever the changes', () => {
  const anyChange = changes('fresh', 'fresh', 'common', 'blank').filter(
    (change) => change !== 'crlf' && change !== 'mode',
  );

  test('a home that only takes follows the other exactly, and offers nothing back', () => {
    const step = fc.record({ change: anyChange, takes: fc.boolean() });
    fc.assert(
      fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
        const [ours, theirs] = pair('a b c d e f g h');
        steps.forEach(({ change, takes }, index) => {
          theirs.write('ada', applied(theirs.content, change, `t${index}`));
          if (takes || index === steps.length - 1) {
            expect(ours.offersOf(theirs).join()).not.toContain('!');
            ours.takeFrom(theirs);
            expect(ours.content).toEqual(theirs.content);
            expect([ours.offersOf(theirs), theirs.offersOf(ours)]).toEqual([[], []]);
          }
        });
      }),
      { numRuns: Number(process.env.RUNS ?? 200) },
    );
  });

  test('two homes that take each other’s changes end with the same lines, unless those clash', () => {
    const splices = changes('fresh').filter((change) => typeof change !== 'string');
    fc.assert(
      fc.property(fc.array(fc.tuple(splices, splices), { maxLength: 3 }), (rounds) => {
        const [one, two] = pair('a b c d e f g h i j k l m n o p q r s t u v w x y z');
        for (const [index, [first, second]] of rounds.entries()) {
          one.write('ada', applied(one.content, first, `one${index}`));
          two.write('bo', applied(two.content, second, `two${index}`));
          if ([...one.lacks(two), ...two.lacks(one)].some(({ isClash }) => isClash)) {
            return;
          }
          one.takeFrom(two);
          two.takeFrom(one);
          // Where several changes have no line between them, their order may differ.
          expect(one.content.lines.toSorted()).toEqual(two.content.lines.toSorted());
          if (one.words !== two.words) {
            return;
          }
        }
      }),
      { numRuns: Number(process.env.RUNS ?? 200) },
    );
  });
});
