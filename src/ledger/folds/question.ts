import type { Field, Values } from '../question';
import type { Verb } from '../verbs';
import type { Fold } from './fold';
import { positionOf } from './order';
import type { QuestionRow } from './rows';

export const QUESTION_CLOSERS: Verb[] = ['question.answered', 'question.withdrawn'];

/** The first answer stands. */
export const questionFold: Fold<QuestionRow> = (row, record) => {
  if (!row) {
    const place = { id: record.target.artifact, position: positionOf(record) };
    return record.verb === 'question.asked'
      ? { kind: 'question', ...place, scope: record.channel, ...record.patch, status: 'open' }
      : undefined;
  }
  if (row.status === 'open' && record.verb === 'question.answered') {
    const { values } = record.patch;
    return { ...row, status: values ? 'answered' : 'declined', values };
  }
  const isWithdrawn = row.status === 'open' && record.verb === 'question.withdrawn';
  return isWithdrawn ? { ...row, status: 'withdrawn' } : row;
};

/** What is wrong with a field's value, as words to follow the field's title. */
export function faultIn(field: Field, value: Values[string] | undefined): string | undefined {
  if (value === undefined) {
    return field.isRequired ? 'needs an answer' : undefined;
  }
  switch (field.type) {
    case 'text':
      return typeof value === 'string'
        ? outOfBounds(field, value.length, (bound) => `needs ${bound} characters`)
        : 'must be text';
    case 'number':
    case 'integer':
      if (typeof value !== 'number' || !Number.isFinite(value)) {
        return 'must be a number';
      }
      return field.type === 'integer' && !Number.isInteger(value)
        ? 'must be a whole number'
        : outOfBounds(field, value, (bound) => `must be ${bound}`);
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'must be yes or no';
    case 'choice':
      return isOffered(field, value) ? undefined : 'must be one of the choices';
    case 'choices':
      return Array.isArray(value) && value.every((each) => isOffered(field, each))
        ? outOfBounds(field, value.length, (bound) => `needs ${bound} chosen`)
        : 'must be among the choices';
  }
}

function isOffered({ choices }: { choices: { value: string }[] }, value: unknown): boolean {
  return choices.some((choice) => choice.value === value);
}

function outOfBounds(
  { least = -Infinity, most = Infinity }: { least?: number; most?: number },
  size: number,
  say: (bound: string) => string,
): string | undefined {
  if (size < least) {
    return say(`at least ${least}`);
  }
  return size > most ? say(`at most ${most}`) : undefined;
}
