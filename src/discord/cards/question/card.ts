import { ButtonStyle } from 'discord-api-types/v10';
import { describeValue, QUESTION_OUTCOMES } from '../../../ledger/folds/question-entries';
import type { QuestionRow } from '../../../ledger/folds/rows';
import type { Field } from '../../../ledger/question';
import type { Body } from '../../delivery/contract';
import { EMOJI } from '../../glyphs';
import { bylineOf, type Asker } from '../asker';
import { button, rowsOf, type Button } from '../components';
import { layOut, type Passage } from '../layout';
import { optionsOf, pagesOf, questionAction } from './form';

/** With Decline, they make one row. */
const MOST_PICKS = 4;
const DOES_NOT_FIT = 'This form does not fit in Discord. Answer it in the editor, or decline.';

export function questionCard(question: QuestionRow, asker: Asker, ownerId: string): Body {
  const { id, message, fields, status } = question;
  const title = `${EMOJI.asks} **Question**`;
  const fileName = 'question.txt';
  if (status !== 'open') {
    const passages = [{ text: message }, ...answersOf(question)];
    const foot = [QUESTION_OUTCOMES[status]];
    return layOut({ head: [title, bylineOf(asker)], passages, foot, fileName });
  }
  const answers = buttonsOf(question);
  const decline = button(questionAction(id, 'decline'), 'Decline', { style: ButtonStyle.Danger });
  const sheet = layOut({
    head: [`${title} <@${ownerId}>`, bylineOf(asker)],
    passages: [{ text: [message, ...fields.map(describeField)].join('\n\n') }],
    foot: answers.length === 0 ? [DOES_NOT_FIT] : [],
    fileName,
  });
  return { ...sheet, components: rowsOf([...answers, decline]), pingsOwner: true };
}

function buttonsOf(question: QuestionRow): Button[] {
  const { id, fields } = question;
  const [only, ...others] = fields;
  const look = { style: ButtonStyle.Primary } as const;
  if (!only) {
    return [button(questionAction(id, 'accept'), 'Accept', look)];
  }
  const picks = others.length === 0 && only.type !== 'choices' ? optionsOf(only) : undefined;
  if (picks && picks.length <= MOST_PICKS) {
    return picks.map(({ title }, index) => button(questionAction(id, 'pick', index), title, look));
  }
  const pages = pagesOf(question) ?? [];
  return pages.map((_, page) => {
    const label = pages.length > 1 ? `Answer part ${page + 1}` : 'Answer';
    return button(questionAction(id, 'page', page), label, look);
  });
}

/** A form cuts its labels short, so the card has them whole. */
function describeField(field: Field): string {
  const choices = 'choices' in field ? field.choices : [];
  return [titled(field), ...choices.map((choice) => `• ${titled(choice)}`)].join('\n');
}

function titled({ title, description }: Pick<Field, 'title' | 'description'>): string {
  return description ? `${title}: ${description}` : title;
}

function answersOf({ fields, values = {} }: QuestionRow): Passage[] {
  const given = new Map(Object.entries(values));
  const lines = fields.flatMap((field) => {
    const value = given.get(field.name);
    return value === undefined ? [] : `${field.title}: ${describeValue(field, value)}`;
  });
  return lines.length > 0 ? [{ text: lines.join('\n') }] : [];
}
