import type {
  AgentEvent,
  GateAnswer,
  QuestionAnswer,
  TurnListener,
} from '../../../src/agents/contract';
import type { Call } from '../../../src/ledger/call';
import type { Question } from '../../../src/ledger/question';

export const ALLOW: GateAnswer = { allow: true };
export const DENY: GateAnswer = { allow: false, reason: 'Not today.' };

/** A room's side of a turn, which keeps all that it is told and asked. */
export class Listener implements TurnListener {
  readonly events: AgentEvent[] = [];
  readonly asked: { id: string; call: Call; signal: AbortSignal }[] = [];
  readonly questions: { question: Question; signal: AbortSignal }[] = [];
  reply: QuestionAnswer = { action: 'decline' };

  constructor(readonly answer: (call: Call) => GateAnswer | Promise<GateAnswer> = () => ALLOW) {}

  /** Each event in a few words. */
  get story(): string[] {
    return this.events.map((event) => {
      switch (event.type) {
        case 'call':
          return `call ${event.id}: ${event.call.kind}`;
        case 'result':
          return `result ${event.id}: ${event.status} ${event.output}`.trim();
        case 'plan':
          return `plan: ${event.steps.map((step) => step.text).join(', ')}`;
        case 'usage':
          return `usage: ${event.usage.used} of ${event.usage.size}`;
        default:
          return `${event.type}: ${event.text}`;
      }
    });
  }

  onEvent = (event: AgentEvent): void => {
    this.events.push(event);
  };

  ask = async (question: Question, signal: AbortSignal): Promise<QuestionAnswer> => {
    this.questions.push({ question, signal });
    return this.reply;
  };

  gate = async (id: string, call: Call, signal: AbortSignal): Promise<GateAnswer> => {
    this.asked.push({ id, call, signal });
    return this.answer(call);
  };
}
