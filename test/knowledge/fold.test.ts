import { describe, expect, test } from 'vitest';
import { sha256 } from '../../src/ledger/hash';
import { notesOf } from '../../src/ledger/knowledge/fold';
import type { Entry, Role } from '../../src/ledger/record';

const HOME = 'here';
let clock = 0;

/** Built by hand, as a faulty or a later version might write it. */
function entry(role: Role, artifact: string, verb: string, patch: unknown, causes: Entry[]): Entry {
  const time = ++clock;
  return {
    ...{ hash: sha256(String(time)), v: 1, time, key: '', signature: '', patch_hash: '' },
    ...{ actor: `${role}@${HOME}`, role, channel: 'room', effect: 'pure', verb, patch },
    target: { artifact, anchor: '' },
    caused_by: causes.map(({ hash }) => hash),
  };
}

function note(role: Role, artifact: string, { from = [] as Entry[], seen = [] as Entry[] } = {}) {
  const derivedFrom = from.map(({ target }) => target.artifact.split('/')[0]);
  return entry(role, artifact, 'knowledge.append', { body: artifact, derivedFrom }, [
    ...from,
    ...seen,
  ]);
}

function invalidation(role: Role, of: Entry): Entry {
  return entry(role, of.target.artifact, 'knowledge.invalidate', { reason: 'Wrong.' }, [of]);
}

function erased(original: Entry): Entry {
  return { ...original, patch: null };
}

function standingsOf(...entries: Entry[]): string[] {
  return notesOf(entries, HOME).map(({ standing }) => standing);
}

describe('roles', () => {
  test.each<[Role, Role, string]>([
    ['agent', 'owner', 'live'],
    ['agent', 'human', 'live'],
    ['human', 'owner', 'live'],
    ['human', 'agent', 'stale'],
    ['agent', 'agent', 'stale'],
  ])('an invalidation by %s leaves a note by %s %s', (by, author, standing) => {
    const written = note(author, 'note:a');
    expect(standingsOf(written, invalidation(by, written))).toEqual([standing]);
  });

  test('of concurrent notes under a key the highest wins, and the next if that goes stale', () => {
    const notes = [note('agent', 'note:a/k'), note('owner', 'note:b/k'), note('human', 'note:c/k')];

    expect(standingsOf(...notes)).toEqual(['overridden', 'live', 'overridden']);
    expect(standingsOf(...notes, invalidation('owner', notes[1]))).toEqual([
      'overridden',
      'stale',
      'live',
    ]);
  });
});

describe('an erased record', () => {
  test('of a note leaves its descendants live, and passes staleness on to them', () => {
    const root = note('agent', 'note:a');
    const middle = note('agent', 'note:b', { from: [root] });
    const entries = [root, erased(middle), note('agent', 'note:c', { from: [middle] })];

    expect(standingsOf(...entries)).toEqual(['live', 'erased', 'live']);
    expect(standingsOf(...entries, invalidation('owner', root))).toEqual([
      'stale',
      'stale',
      'stale',
    ]);
  });

  test('of a note still replaces the one before it, and does not derive from that', () => {
    const old = note('agent', 'note:a/k');
    const entries = [old, erased(note('agent', 'note:b/k', { seen: [old] }))];

    expect(standingsOf(...entries)).toEqual(['replaced', 'erased']);
    expect(standingsOf(...entries, invalidation('owner', old))).toEqual(['stale', 'erased']);
  });

  test('of an invalidation loses only its reason', () => {
    const written = note('agent', 'note:a');
    const [{ staleness }] = notesOf([written, erased(invalidation('owner', written))], HOME);

    expect(staleness).toEqual({
      source: 'note:a',
      by: { name: 'owner', role: 'owner' },
      time: clock,
    });
  });
});

test('an import decides nothing, even if this home’s key signed it', () => {
  const ours = note('agent', 'note:a/k');
  const imports = [invalidation('owner', ours), note('owner', 'note:b/k', { seen: [ours] })];
  const marked = imports.map((each): Entry => ({ ...each, imported: true }));

  expect(standingsOf(ours, ...marked)).toEqual(['live', 'imported']);
});

test('a record of a later version, or with a malformed patch, is skipped', () => {
  const later = { ...note('agent', 'note:a'), v: 2 };
  const malformed = { ...note('agent', 'note:b'), patch: { body: 1 } };

  expect(standingsOf(later, malformed, note('agent', 'note:c', { from: [later] }))).toEqual([
    'live',
  ]);
});
