import { ButtonStyle } from 'discord-api-types/v10';
import { letterOf } from '../../../ledger/files/conflicts';
import { describeLoss, nameAuthor } from '../../../ledger/folds/note-words';
import type { Clash, Loss } from '../../../ledger/knowledge/rivals';
import type { Body } from '../../delivery/contract';
import { EMOJI, SIGNS } from '../../glyphs';
import type { Action } from '../action';
import { bylineOf, type Asker } from '../asker';
import { button, form, labelled, MOST_BUTTONS, rowsOf, textInput } from '../components';
import { OWN_TEXT } from '../conflict/card';
import type { Form } from '../kind';
import { inLine, layOut } from '../layout';

const LONGEST_SENTENCE = 300;

/** A note that is taken becomes the owner's word, so they must have been able to read all of it. */
export const NOTES_NOT_WHOLE =
  `${EMOJI.warning} Nothing was taken, since Discord did not take all of these notes. ` +
  'Choose in the editor. To attach long notes, the bot needs the permission Attach Files.';

export const SETTLED_CARD: Body = {
  content: `${EMOJI.conflict} **Notes were in conflict**\n${SIGNS.succeeded} This choice is no longer open. The ledger keeps every note.`,
};

export function clashCard({ id, key, notes }: Clash, ownerId: string): Body {
  const sheet = layOut({
    head: [
      `${EMOJI.conflict} **${notes.length} notes are in conflict** under “${inLine(key)}”`,
      `<@${ownerId}> Take one, or write your own. Until then, agents get all of them.`,
    ],
    passages: notes.map(({ author, body }, index) => ({
      caption: `${letterOf(index)} · ${author.name}:`,
      text: body,
    })),
    foot: [],
    fileName: 'notes.txt',
  });
  const takes = notes.slice(0, MOST_BUTTONS - 1).map((note, index) =>
    button(action(id, 'take', id, note.id), `Take ${letterOf(index)}`, {
      style: ButtonStyle.Primary,
    }),
  );
  const write = button(action(id, 'write'), 'Write my own', { glyph: 'write' });
  return { ...sheet, components: rowsOf([...takes, write]), pingsOwner: true };
}

export function ownNoteForm({ id }: Clash): Form {
  const input = textInput(OWN_TEXT, { required: true });
  return form(action(id, 'resolve'), 'Write my own', [
    labelled('Your note', 'It replaces every note under the key.', input),
  ]);
}

/** It asks for nothing, so it pings nobody. */
export function lossCard(loss: Loss, asker: Asker): Body {
  const { note, winner } = loss;
  return layOut({
    head: [`${EMOJI.retry} ${inLine(describeLoss(loss), LONGEST_SENTENCE)}`, bylineOf(asker)],
    passages: [
      { caption: 'The agent wrote:', text: note.body },
      { caption: `What stands, by ${nameAuthor(winner.author)}:`, text: winner.body },
    ],
    foot: ['-# The ledger keeps both.'],
    fileName: 'override.txt',
  });
}

function action(id: string, verb: 'take' | 'write' | 'resolve', ...details: string[]): Action {
  return { kind: 'note', id, verb, details };
}
