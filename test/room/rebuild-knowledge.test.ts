import { describe, expect, it } from 'vitest';
import { homeOf } from '../../src/ledger/folds/actor';
import { addFlags, flagsOf } from '../../src/ledger/knowledge/flags';
import { notesOf } from '../../src/ledger/knowledge/fold';
import { hearingOf } from '../../src/ledger/knowledge/hearing';
import type { Interaction } from '../../src/ledger/record';
import {
  agentNotes,
  answerOf,
  flagged,
  invalidate,
  notesIn,
  notingTeam,
  ownerNotes,
  rewindBefore,
} from '../support/knowledge';
import { Chat, viewOf } from '../support/room';

/** Notes in most standings, and a conversation with flagged and plain replies. */
async function liveThrough() {
  const { site, room, ada, bob } = await notingTeam();
  await ada.ask('say Before.');
  const root = await ownerNotes(room, 'root', { key: 'a' });
  const child = await agentNotes(ada, 'child', { derivedFrom: [root] });
  await ownerNotes(room, 'owner’s', { key: 'b' });
  await agentNotes(bob, 'overridden', { key: 'b' });
  await agentNotes(bob, 'replaced', { key: 'c' });
  await agentNotes(bob, 'replacement', { key: 'c' });
  await agentNotes(bob, 'rewound');
  const { turn } = bob.endings.at(-1);
  await answerOf(bob, 'invalidate-note', { id: child, reason: 'To be rewound.' });
  await rewindBefore(bob, turn);
  await invalidate(room, root);
  await ada.ask('say Told.');
  await ada.ask('say After.');
  await ada.ask(`say See ${child}.`);
  await expect.poll(() => flagged(ada)).toEqual([false, true, true, false, true]);
  const notes = await notesIn(room);
  expect(new Set(notes.map(({ standing }) => standing)).size).toBe(5);
  return { site, room, ada, notes };
}

describe('the ledger is the only state of knowledge', () => {
  it('so notes and flags folded again from disk are byte for byte the live ones', async () => {
    const { site, room, ada, notes } = await liveThrough();
    const { notesRevision } = viewOf(room);
    await room.close();

    const rebuilt = await Chat.watch(await site.open(), ada.scope);

    expect(JSON.stringify(await notesIn(rebuilt.room))).toBe(JSON.stringify(notes));
    expect(JSON.stringify(rebuilt.rows)).toBe(JSON.stringify(ada.rows));
    expect(rebuilt.view.notesRevision).toBe(notesRevision);
  });

  it('so the order in which records come changes nothing', async () => {
    const { site, ada, notes } = await liveThrough();
    const records = await site.records();
    const plain = ada.endings.map((row) => ({ ...row, staleFlags: undefined }));

    for (let digit = 0; digit < 20; digit++) {
      const key = (record: Interaction) => record.hash.slice(digit);
      const shuffled = records.toSorted((a, b) => key(a).localeCompare(key(b)));
      const folded = notesOf(shuffled, homeOf(records[0].actor));
      const hearing = hearingOf(shuffled.filter(({ channel }) => channel === ada.scope));
      expect(JSON.stringify(folded)).toBe(JSON.stringify(notes));
      expect(JSON.stringify(addFlags(plain, hearing, flagsOf(folded)))).toBe(
        JSON.stringify(ada.endings),
      );
    }
  });
});
