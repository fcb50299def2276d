import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as Y from 'yjs';
import type { Edit } from '../../src/ledger/files/parts';
import type { EditPatch } from '../../src/ledger/files/patches';
import { outcomeOf, Replica, words } from './support/replica';
import { check } from './support/runs';

const START = 'a b c';

/** A history, and the patch of a sound edit that could follow it. */
function withPatch(): { replica: Replica; patch: EditPatch } {
  const replica = Replica.startingWith(words(START));
  const scratch = replica.fork('scratch');
  scratch.edit('ada', words('a B c d'));
  return { replica, patch: (scratch.records[1] as Edit).patch };
}

function updateBy(client: number, write: (doc: Y.Doc) => void): string {
  const doc = new Y.Doc();
  doc.clientID = client;
  write(doc);
  return Buffer.from(Y.encodeStateAsUpdate(doc)).toString('base64');
}

type Damage = (patch: EditPatch, baseline: EditPatch) => Partial<EditPatch>;

const DAMAGES: Record<string, Damage> = {
  'removes an unknown line': ({ hunks: [first, second] }) => ({
    hunks: [{ ...first, removes: [[7, 0, 1]] }, second],
  }),
  'removes more lines than there are': ({ hunks: [first, second] }, { client }) => ({
    hunks: [{ ...first, removes: [[client, 1, 2 ** 40]] }, second],
  }),
  'inserts above an unknown line': ({ hunks: [first, second] }, { client }) => ({
    hunks: [
      first,
      {
        ...second,
        between: [
          [client, 1],
          [7, 0],
        ],
      },
    ],
  }),
  'follows an unknown whole edit': () => ({ root: 'f'.repeat(64) }),
  'has no update': () => ({ update: '' }),
  'has an update that is not one': () => ({ update: btoa('not an update') }),
  'has half an update': ({ update }) => ({ update: update.slice(0, update.length / 2) }),
  'has the update of another edit': (_, { update }) => ({ update }),
  'has an update with too few lines': ({ client }) => ({
    update: updateBy(client, (doc) => doc.getText('').insert(0, '()')),
  }),
  'has an update that splits a line': ({ client }) => ({
    update: updateBy(client, (doc) => {
      doc.getText('').insert(0, ')()');
      doc.getText('').insert(0, '(');
    }),
  }),
  'has an update of another text': ({ client }) => ({
    update: updateBy(client, (doc) => doc.getText('other').insert(0, '()()')),
  }),
  'reuses a client id': (_, { client }) => ({
    client,
    update: updateBy(client, (doc) => doc.getText('').insert(0, '()()')),
  }),
};

describe('an edit is skipped, and the file stays usable, if it', () => {
  test.each(Object.keys(DAMAGES))('%s', (name) => {
    const { replica, patch } = withPatch();
    const damage = DAMAGES[name](patch, (replica.records[0] as Edit).patch);
    replica.append('ada', 'workspace.edit', { ...patch, ...damage });
    expect(replica.words).toBe(START);

    replica.edit('bo', words('a b C'));
    expect(replica.fork('other').words).toBe('a b C');
  });

  test('changes the lines of an edit that it does not follow, whichever comes first', () => {
    const { replica } = withPatch();
    const [one, other] = [replica.fork('one'), replica.fork('other')];
    one.edit('ada', words('a B c'));
    const scratch = one.fork('scratch');
    scratch.edit('bo', words('a BB c'));
    other.append('bo', 'workspace.edit', scratch.records[2].patch);

    expect(one.receive(other.records).words).toBe('a B c');
    expect(other.receive(one.records).words).toBe('a B c');
  });
});

test('no damaged byte of an update makes a file unusable', () => {
  const property = fc.property(fc.nat(), fc.nat(255), (position, byte) => {
    const { replica, patch } = withPatch();
    const bytes = Buffer.from(patch.update, 'base64');
    bytes[position % bytes.length] = byte;
    replica.append('ada', 'workspace.edit', { ...patch, update: bytes.toString('base64') });
    replica.edit('bo', words('new a b c last'));

    expect(replica.words).toBe('new a b c last');
    expect(outcomeOf(replica.fork('other'))).toEqual(outcomeOf(replica));
  });
  check(500, property);
});

describe('a mark', () => {
  test.each(['hana', 'bo'] as const)('by %s, who is not the owner, does nothing', (author) => {
    const { replica } = withPatch();
    const hunks = replica.edit('ada', words('a B c'));
    replica.append(author, 'workspace.undone', { hunks });
    replica.append(author, 'merge.resolve', { keeps: [], drops: hunks });
    expect(replica.words).toBe('a B c');

    replica.undo(hunks);
    replica.append(author, 'workspace.redone', { hunks });
    expect(replica.words).toBe(START);
  });

  test('on unknown hunks does nothing', () => {
    const { replica } = withPatch();
    replica.undo(['nonsense', `${replica.records[0].hash}/9`]);

    expect(replica.words).toBe(START);
  });
});
