import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Draft, Verdict } from '../../../src/ledger/offers/cards';
import { roleSchema, type Role } from '../../../src/ledger/role';
import { applied, change, choice, pick } from '../../merge/support/changes';
import { ABSENT, text } from '../../merge/support/replica';
import { shuffled } from '../../support/peers';
import { Home, verdictAt } from './homes';

function homesOf(...roles: Role[]): Home[] {
  return roles.map((role, index) => new Home(`home${index}`, 'a b c d e', role));
}

/** Such as `x overridden by y` and `x or y`. */
function gistOf({ overrides, conflicts }: Verdict): string[] {
  const wordsOf = ({ text }: Draft) => text.trim().replaceAll('\n', ' ');
  return [
    ...overrides.map(
      ({ outcome, loser, winners }) =>
        `${wordsOf(loser)} ${outcome} by ${winners.map(wordsOf).join()}`,
    ),
    ...conflicts.map(({ drafts }) => drafts.map(wordsOf).sort().join(' or ')),
  ].sort();
}

describe('rivals', () => {
  test('go by role, and only where they meet', () => {
    const [one, two] = homesOf('owner', 'human');
    one.write('ada', 'A b agent d e');
    two.write('owner', 'a b person D e');
    expect(gistOf(verdictAt([one, two]))).toEqual(['agent overridden by person']);
  });

  test('count no higher than the roster grants, on their own home too', () => {
    const [one, two] = homesOf('agent', 'owner');
    one.write('owner', 'a b person d e');
    two.write('ada', 'a b agent d e');
    expect(gistOf(verdictAt([one, two]))).toEqual(['agent or person']);
  });

  test('meet across commits and line endings', () => {
    const [one] = homesOf('owner');
    const two = new Home('two', text('new\r\nlines\r\na\r\nb\r\nc\r\n'));
    one.write('ada', 'a x c d e');
    two.write('bo', text('new\r\nlines\r\na\r\ny\r\nc\r\n'));
    const [{ drafts }] = verdictAt([one, two]).conflicts;
    expect(drafts.map(({ letter }) => letter)).toEqual(['A', 'B']);
    expect(drafts[0].hash < drafts[1].hash).toBe(true);
    expect(drafts.map(({ text, places }) => [text, places[0].line]).sort()).toEqual([
      ['x\n', 2],
      ['y\n', 4],
    ]);
  });

  test('are not identical changes, which share a draft against a third', () => {
    const homes = homesOf('owner', 'owner', 'owner');
    homes[0].write('ada', 'a b x d e');
    homes[1].write('bo', 'a b x d e');
    expect(gistOf(verdictAt(homes))).toEqual([]);
    homes[2].write('cy', 'a b y d e');
    expect(gistOf(verdictAt(homes))).toEqual(['x or y']);
  });

  test('are not a change and one that was made after taking it', () => {
    const [one, two] = homesOf('owner', 'owner');
    one.write('owner', 'a b x d e');
    two.takeFrom(one);
    two.write('ada', 'a b y d e');
    expect(gistOf(verdictAt([one, two]))).toEqual([]);
  });

  test('end when one is undone, or gives way to the other', () => {
    const [one, two] = homesOf('owner', 'owner');
    const hunks = one.write('ada', 'a b x d e');
    two.write('bo', 'a b y d e');
    one.undo(hunks);
    expect(gistOf(verdictAt([one, two]))).toEqual([]);
    one.redo(hunks);
    expect(gistOf(verdictAt([one, two]))).toEqual(['x or y']);
    two.takeFrom(one, { replaces: true });
    expect(gistOf(verdictAt([one, two]))).toEqual([]);
  });

  test('include a deletion and an edit, and two files of one name', () => {
    const [one, two] = homesOf('owner', 'owner');
    one.write('ada', ABSENT);
    two.write('owner', 'a b c d E');
    expect(gistOf(verdictAt([one, two]))).toEqual(['(no file) overridden by a b c d E']);
    const fresh = [new Home('one', ABSENT), new Home('two', ABSENT)];
    fresh[0].write('ada', 'same x');
    fresh[1].write('ada', 'same y');
    expect(gistOf(verdictAt(fresh))).toEqual(['same x or same y']);
  });
});

describe('a ruling', () => {
  function contested() {
    const homes = homesOf('owner', 'owner', 'human');
    return { homes, x: homes[0].write('ada', 'a b x d e'), y: homes[1].write('bo', 'a b y d e') };
  }

  test('counts only from an owner', () => {
    const { homes, x, y } = contested();
    homes[2].rule(x, y, 1);
    expect(gistOf(verdictAt(homes.toReversed()))).toEqual(['x or y']);
    homes[1].rule(x, y, 2);
    expect(gistOf(verdictAt(homes))).toEqual(['y declined by x']);
  });

  test('gives way to a later one that had not seen it, even with a text of its own', () => {
    const { homes, x, y } = contested();
    homes[0].rule(homes[0].write('owner', 'a b own d e'), y, 1);
    homes[1].rule(y, x, 2);
    expect(gistOf(verdictAt(homes))).toEqual(['own declined by y']);
  });
});

test('three homes reach the same bytes, in any order of delivery', () => {
  const deed = fc.constantFrom('owner', 'ada', 'ada', 'bo', 'outside', 'take', 'undo', 'rule');
  const step = fc.record({ at: choice, other: choice, deed, change });
  const roles = fc.array(fc.constantFrom(...roleSchema.options), { minLength: 3, maxLength: 3 });
  const seen = new Set<string>();
  fc.assert(
    fc.property(
      roles,
      fc.array(step, { minLength: 4, maxLength: 14 }),
      fc.nat(),
      (granted, steps, seed) => {
        const homes = homesOf(...granted);
        steps.forEach(({ at, other, deed, change }, index) => {
          const home = pick(homes, at);
          if (deed === 'take') {
            home.takeFrom(
              pick(
                homes.filter((each) => each !== home),
                other,
              ),
              { replaces: other > 40 },
            );
          } else if (deed === 'undo') {
            home.undo(
              home.history
                .hunksOf(pick(home.records, other).hash)
                .filter(({ edit }) => edit.patch.source !== 'baseline')
                .map(({ id }) => id),
            );
          } else if (deed === 'rule') {
            for (const { drafts } of verdictAt(homes).conflicts.slice(0, 1)) {
              const kept = pick(drafts, other);
              home.rule(
                kept.hunks,
                drafts.flatMap((each) => (each === kept ? [] : each.hunks)),
                index,
              );
            }
          } else {
            home.write(deed, applied(home.content, change, `t${index}`));
          }
        });
        const verdicts = homes.map((_, first) =>
          verdictAt([...homes.slice(first), ...homes.slice(0, first)], (all) =>
            shuffled(all, seed + first),
          ),
        );
        expect(new Set(verdicts.map((each) => JSON.stringify(each))).size).toBe(1);

        const [{ overrides, conflicts }] = verdicts;
        const lost = new Set(overrides.flatMap(({ loser }) => loser.hunks));
        const standing = [
          ...overrides.flatMap(({ winners }) => winners),
          ...conflicts.flatMap(({ drafts }) => drafts),
        ];
        expect(standing.flatMap(({ hunks }) => hunks).filter((id) => lost.has(id))).toEqual([]);
        expect(conflicts.filter(({ drafts }) => drafts.length < 2)).toEqual([]);
        overrides.forEach(({ outcome }) => seen.add(outcome));
        conflicts.forEach(() => seen.add('conflict'));
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 150) },
  );
  expect([...seen]).toEqual(expect.arrayContaining(['overridden', 'conflict']));
});
