import type { Call } from '../../ledger/call';
import type { TurnListener } from '../contract';

/** The time in which one of the agent's commands ran. It has no end while the agent waits for it. */
export interface Span {
  from: number;
  to?: number;
}

/** No agent says which processes a command started, but they are those that began while it ran. */
export class CommandSpans {
  readonly all: Span[] = [];

  /** Runs a turn with a listener that notes its commands on the way to `listener`. */
  async during<Value>(
    listener: TurnListener,
    run: (watched: TurnListener) => Promise<Value>,
  ): Promise<Value> {
    const turnStart = Date.now();
    const spans = new Map<string, Span>();
    const begin = (id: string, call: Call, from: number): void => {
      if (mayRunCommand(call)) {
        const span = spans.get(id) ?? this.#add(from);
        spans.set(id, Object.assign(span, { from }));
      }
    };

    try {
      return await run({
        ask: (question, signal) => listener.ask(question, signal),
        onEvent: (event) => {
          // A command that does not wait for the gate may have begun before the word of it came.
          if (event.type === 'call' && !spans.has(event.id)) {
            begin(event.id, event.call, turnStart);
          } else if (event.type === 'result') {
            end(spans.get(event.id));
          }
          listener.onEvent(event);
        },
        gate: async (id, call, signal) => {
          begin(id, call, Infinity);
          const answer = await listener.gate(id, call, signal);
          if (answer.allow) {
            begin(id, call, Date.now());
          }
          return answer;
        },
      });
    } finally {
      spans.forEach(end);
    }
  }

  #add(from: number): Span {
    const span = { from };
    this.all.push(span);
    return span;
  }
}

/** Claude's Monitor is known by its name only, and runs a command for as long as it watches. */
function mayRunCommand(call: Call): boolean {
  return (
    call.kind === 'shell' ||
    (call.kind === 'other' && (call.meantAs === 'Bash' || call.name === 'Monitor'))
  );
}

function end(span: Span | undefined): void {
  if (span) {
    span.to ??= Date.now();
  }
}
