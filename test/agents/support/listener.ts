import type { AgentEvent, GateAnswer, TurnListener } from '../../../src/agents/contract';
import type { Call } from '../../../src/ledger/call';

export const ALLOW: GateAnswer = { allow: true };
export const DENY: GateAnswer = { allow: false, reason: 'Not today.' };

/** A room's side of a turn, which keeps all that it is told and asked. */
export class Listener implements TurnListener {
  readonly events: AgentEvent[] = [];
  readonly asked: { id: string; call: Call; signal: AbortSignal }[] = [];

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
        default:
          return `${event.type}: ${event.text}`;
      }
    });
  }

  onEvent = (event: AgentEvent): void => {
    this.events.push(event);
  };

  gate = async (id: string, call: Call, signal: AbortSignal): Promise<GateAnswer> => {
    this.asked.push({ id, call, signal });
    return this.answer(call);
  };
}
