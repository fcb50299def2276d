import type { InboxNote } from '../../../ledger/files/patches';
import { passagesOf } from '../../../ledger/folds/draft-words';
import type { Body } from '../../delivery/contract';
import { EMOJI } from '../../glyphs';
import { bylineOf, type Asker } from '../asker';
import { placeOf } from '../conflict/card';
import { fileLines, layOut } from '../layout';

/** It asks for nothing, so it pings nobody. */
export function overrideCard(note: InboxNote, asker: Asker): Body {
  return layOut({
    head: [`${EMOJI.retry} **Draft overridden** at ${placeOf(note)}`, bylineOf(asker)],
    passages: passagesOf(note).map(({ caption, text }) => fileLines(caption, text)),
    foot: ['-# The ledger keeps the draft, and the agent is told by its next turn.'],
    fileName: 'override.txt',
  });
}
