import { foldAll } from '../../../ledger/folds/fold';
import { faultIn, questionFold } from '../../../ledger/folds/question';
import { QUESTION_OUTCOMES, valueOf, type Entry } from '../../../ledger/folds/question-entries';
import type { QuestionRow } from '../../../ledger/folds/rows';
import type { Values } from '../../../ledger/question';
import { readAll } from '../../../ledger/reader';
import type { Body } from '../../delivery/contract';
import { EMOJI } from '../../glyphs';
import type { Answer } from '../../interactions';
import type { BridgeParts } from '../../parts';
import type { Action } from '../action';
import { askerOf } from '../asker';
import type { CardKind, Filled, Form, OpenCard } from '../kind';
import { inLine } from '../layout';
import { originsIn, routeOf } from '../origin';
import { questionCard } from './card';
import { entriesOf, optionsOf, pageForm, pagesOf } from './form';

/** The forms that agents put to the owner. */
export class QuestionCards implements CardKind {
  readonly name = 'question';
  readonly #originOf: ReturnType<typeof originsIn>;
  /** What is filled in but not yet sent. A question does not outlive the process either. */
  readonly #entries = new Map<string, Map<string, Entry>>();

  constructor(private readonly parts: BridgeParts) {
    this.#originOf = originsIn(parts.ledger);
  }

  open(): Promise<OpenCard[]> {
    return Promise.all(
      this.parts.view().questions.map(async (question) => {
        const { id, scope, message } = question;
        const origin = await this.#originOf(question);
        return {
          id,
          scope,
          turn: origin.turn,
          causes: origin.causes,
          revision: id,
          route: routeOf(this.parts, scope, origin),
          asks: message,
          draw: () => this.#draw(question),
        };
      }),
    );
  }

  async closed(id: string): Promise<Body | undefined> {
    this.#entries.delete(id);
    const question = await this.#read(id);
    return question && question.status !== 'open' ? this.#draw(question) : undefined;
  }

  formFor({ id, verb, details }: Action): Form | undefined {
    const question = this.parts.view().questions.find((each) => each.id === id);
    const entries = this.#entries.get(id) ?? new Map<string, Entry>();
    return question && verb === 'page'
      ? pageForm(question, Number(details[0]), entries)
      : undefined;
  }

  async act({ id, verb, details }: Action, filled: Filled): Promise<Answer | undefined> {
    const question = await this.#read(id);
    if (question?.status !== 'open') {
      const outcome = QUESTION_OUTCOMES[question?.status ?? 'withdrawn'];
      return { content: `This question is no longer open, so nothing changed. ${outcome}.` };
    }
    const index = Number(details[0]);
    switch (verb) {
      case 'fill':
        return this.#fill(question, index, filled);
      case 'pick':
        return this.#answer(question, picked(question, index));
      case 'accept':
        return this.#answer(question, {});
      case 'decline':
        return this.#answer(question, undefined);
      default:
        return undefined;
    }
  }

  /** The answer goes to the agent once every page is filled in, and none has a fault. */
  async #fill(question: QuestionRow, page: number, filled: Filled): Promise<Answer | undefined> {
    const pages = pagesOf(question) ?? [];
    const earlier = this.#entries.get(question.id) ?? [];
    const entries = new Map([...earlier, ...entriesOf(pages[page] ?? [], filled)]);
    this.#entries.set(question.id, entries);

    const values = new Map<string, Values[string]>();
    for (const field of question.fields.filter(({ name }) => entries.has(name))) {
      const value = valueOf(field, entries.get(field.name) ?? '');
      const fault = faultIn(field, value);
      if (fault) {
        const advice = 'Open the form again: it has what you entered.';
        return { content: `${EMOJI.warning} “${inLine(field.title)}” ${fault}. ${advice}` };
      }
      if (value !== undefined) {
        values.set(field.name, value);
      }
    }
    const missing = pages.findIndex((fields) => fields.some(({ name }) => !entries.has(name)));
    return missing === -1
      ? this.#answer(question, Object.fromEntries(values))
      : { content: `Kept. The agent gets your answer once part ${missing + 1} is filled in too.` };
  }

  #answer({ id, scope }: QuestionRow, values: Values | undefined): Promise<undefined> {
    return this.parts.room.run({ type: 'answer', scope, question: id, values });
  }

  async #draw(question: QuestionRow): Promise<Body> {
    const { prompter } = await this.#originOf(question);
    const asker = askerOf(this.parts, question.scope, prompter);
    return questionCard(question, asker, this.parts.settings.ownerId);
  }

  async #read(id: string): Promise<QuestionRow | undefined> {
    const { store, home } = this.parts.ledger;
    return foldAll(questionFold, await readAll(store, { home, artifacts: [id] }));
  }
}

function picked({ fields: [field] }: QuestionRow, index: number): Values {
  const option = field && optionsOf(field)?.[index];
  if (!option) {
    throw new Error('The question has no such choice.');
  }
  return { [field.name]: option.value };
}
