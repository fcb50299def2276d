import type { Field, Values } from '../question';
import type { QuestionRow } from './rows';

export const QUESTION_OUTCOMES = questionOutcomes();

/** With `member`, for a question that was put to them. */
export function questionOutcomes(member?: string): Record<QuestionRow['status'], string> {
  const who = member ?? 'you';
  return {
    open: `Waiting for ${member === undefined ? 'your' : `${member}’s`} answer`,
    answered: `Answered by ${who}`,
    declined: `Declined by ${who}`,
    withdrawn: `Withdrawn before ${who} answered`,
  };
}

/** What a field's control holds. A number is kept as it was typed. */
export type Entry = string | boolean | string[];

export function initialEntry(field: Field): Entry {
  switch (field.type) {
    case 'boolean':
      return field.initial ?? false;
    case 'choices':
      return field.initial ?? [];
    default:
      return String(field.initial ?? '');
  }
}

/** The answer that an entry stands for, which is absent if it was left empty. */
export function valueOf(field: Field, entry: Entry): Values[string] | undefined {
  if (typeof entry !== 'string') {
    return Array.isArray(entry) && entry.length === 0 ? undefined : entry;
  }
  if (field.type === 'choice') {
    return field.choices.find(({ value }) => value === entry)?.value;
  }
  if (entry.trim() === '') {
    return undefined;
  }
  return field.type === 'text' ? entry : Number(entry);
}

/** An answer in the words that the form showed. */
export function describeValue(field: Field, value: Values[string]): string {
  if (typeof value === 'boolean') {
    return value ? 'Yes' : 'No';
  }
  const choices = 'choices' in field ? field.choices : [];
  return [value]
    .flat()
    .map((each) => choices.find((choice) => choice.value === each)?.title ?? each)
    .join(', ');
}
