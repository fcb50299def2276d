import { ComponentType, TextInputStyle, type APIComponentInLabel } from 'discord-api-types/v10';
import { initialEntry, type Entry } from '../../../ledger/folds/question-entries';
import type { QuestionRow } from '../../../ledger/folds/rows';
import type { Field, Question, Values } from '../../../ledger/question';
import { LIMITS } from '../../text/limits';
import type { Action } from '../action';
import {
  form,
  inRunsOf,
  labelled,
  labelOf,
  LONGEST_OPTION,
  MOST_FORM_PARTS,
  MOST_OPTIONS,
  prefillOf,
  textInput,
} from '../components';
import type { Filled, Form } from '../kind';

/** With Decline, their buttons make one row. */
const MOST_PAGES = 4;

interface Option {
  value: Extract<Values[string], string | boolean>;
  title: string;
  description?: string;
}

/** What the owner has filled in so far. */
export type Entries = ReadonlyMap<Field['name'], Entry>;

/** A `page` opens that page's form, `fill` is what it sends, and `pick` is a whole answer. */
export function questionAction(
  id: string,
  verb: 'page' | 'fill' | 'pick' | 'accept' | 'decline',
  index?: number,
): Action {
  return { kind: 'question', id, verb, details: index === undefined ? [] : [String(index)] };
}

/** The fields, as many to a page as one of Discord's forms holds. Undefined if they do not fit. */
export function pagesOf({ fields }: Question): Field[][] | undefined {
  const pages = inRunsOf(MOST_FORM_PARTS, fields);
  return pages.length <= MOST_PAGES && fields.every(fits) ? pages : undefined;
}

/** Undefined for a field that is typed in. */
export function optionsOf(field: Field): Option[] | undefined {
  if (field.type === 'boolean') {
    return [
      { value: true, title: 'Yes' },
      { value: false, title: 'No' },
    ];
  }
  return 'choices' in field ? field.choices : undefined;
}

export function pageForm(question: QuestionRow, page: number, entries: Entries): Form | undefined {
  const pages = pagesOf(question) ?? [];
  const parts = pages[page]?.map((field, index) => {
    const input = inputOf(String(index), field, entries.get(field.name) ?? initialEntry(field));
    return labelled(field.title, field.description, input);
  });
  const title = pages.length > 1 ? `Answer, part ${page + 1} of ${pages.length}` : 'Answer';
  return parts && form(questionAction(question.id, 'fill', page), title, parts);
}

/** What the form of a page came back with. */
export function entriesOf(page: Field[], filled: Filled): [Field['name'], Entry][] {
  return page.map((field, index) => {
    const given = filled.get(String(index)) ?? [];
    const chosen = optionsOf(field)
      ?.filter((_, option) => given.includes(String(option)))
      .map(({ value }) => value);
    if (field.type === 'choices') {
      return [field.name, chosen?.map(String) ?? []];
    }
    return [field.name, (chosen ?? given)[0] ?? ''];
  });
}

function fits(field: Field): boolean {
  const options = optionsOf(field);
  if (options) {
    return options.length > 0 && options.length <= MOST_OPTIONS;
  }
  return field.type !== 'text' || (field.least ?? 0) <= LIMITS.modalInput;
}

/** Bounds are left to the room's own check, which has words for each. */
function inputOf(id: string, field: Field, entry: Entry): APIComponentInLabel {
  const { isRequired: required } = field;
  const options = optionsOf(field);
  if (!options) {
    const style = field.type === 'text' ? TextInputStyle.Paragraph : TextInputStyle.Short;
    return textInput(id, { required, style, value: prefillOf(String(entry)) });
  }
  return {
    type: ComponentType.StringSelect,
    custom_id: id,
    required,
    min_values: required ? 1 : 0,
    max_values: field.type === 'choices' ? options.length : 1,
    // By their place, since a value may be longer than Discord allows.
    options: options.map(({ value, title, description }, index) => ({
      value: String(index),
      label: labelOf(title, LONGEST_OPTION),
      description: description?.trim() ? labelOf(description, LONGEST_OPTION) : undefined,
      default: [entry].flat().includes(value),
    })),
  };
}
