import type { QuestionAnswer } from '../agents/contract';
import { deferred } from '../common/deferred';
import { Serial } from '../common/serial';
import { faultIn } from '../ledger/folds/question';
import type { Ledger } from '../ledger/ledger';
import type { Question, Values } from '../ledger/question';
import type { Hash } from '../ledger/record';
import { OWNER, QUIPU } from './authors';
import type { CommandOf } from './commands';
import type { TurnWriter } from './turn/context';

interface Waiting {
  question: Question;
  asked: Hash;
  writer: TurnWriter;
  resolve: (answer: QuestionAnswer) => void;
}

/** The forms that agents wait for. Unlike a request, a question does not outlive its turn. */
export class Questions {
  readonly #waiting = new Map<string, Waiting>();
  readonly #answering = new Serial();

  constructor(private readonly ledger: Ledger) {}

  ask(
    writer: TurnWriter,
    id: string,
    question: Question,
    withdrawn: AbortSignal,
  ): Promise<QuestionAnswer> {
    const { promise, resolve } = deferred<QuestionAnswer>();
    const { hash: asked } = writer.append({
      author: writer.agent,
      artifact: id,
      verb: 'question.asked',
      patch: question,
      causes: [writer.prompt],
    });
    this.#waiting.set(id, { question, asked, writer, resolve });
    withdrawn.addEventListener('abort', () => this.#withdraw(id), { once: true });
    if (withdrawn.aborted) {
      this.#withdraw(id);
    }
    return promise;
  }

  answer({ scope, question: id, values }: CommandOf<'answer'>): Promise<void> {
    return this.#answering.run(async () => {
      const waiting = this.#waiting.get(id);
      if (waiting?.writer.scope !== scope) {
        throw new Error('The agent no longer waits for an answer to that question.');
      }
      const given = values && checked(waiting.question, values);
      await this.ledger.commit({
        author: OWNER,
        channel: scope,
        artifact: id,
        verb: 'question.answered',
        patch: { values: given },
        causes: [waiting.asked],
      });
      this.#waiting.delete(id);
      waiting.resolve(given ? { action: 'accept', values: given } : { action: 'decline' });
    });
  }

  #withdraw(id: string): void {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    waiting?.writer.append({
      author: QUIPU,
      artifact: id,
      verb: 'question.withdrawn',
      patch: {},
      causes: [waiting.asked],
    });
    waiting?.resolve({ action: 'cancel' });
  }
}

/** The values of the question's own fields. Throws on the first that is wrong. */
function checked({ fields }: Question, values: Values): Values {
  const given = new Map(Object.entries(values));
  for (const field of fields) {
    const fault = faultIn(field, given.get(field.name));
    if (fault) {
      throw new Error(`"${field.title}" ${fault}.`);
    }
  }
  return Object.fromEntries([...given].filter(([key]) => fields.some(({ name }) => name === key)));
}
