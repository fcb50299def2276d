import type { Update } from '../acp/updates';
import type { AgentEvent, TurnListener } from '../contract';
import { Turn } from '../turn/turn';
import type { AgentType } from '../types/agent-type';

/**
 * Collects the history that an agent replays as it loads a session. It is read as a turn is, with
 * the same quirks taken out, but it hears only updates: no request or hook call is handed to it.
 */
export class Replay {
  readonly #events: AgentEvent[] = [];
  readonly #type: AgentType;
  readonly #turn: Turn;

  constructor(type: AgentType, folder: string, mcpServers?: string[]) {
    const listener: TurnListener = {
      onEvent: (event) => this.#keep(event),
      gate: () => Promise.resolve({ allow: false, reason: 'History runs nothing.' }),
      ask: () => Promise.resolve({ action: 'cancel' }),
    };
    const nameCall = type.nameReplayedCall ?? type.nameCall;
    this.#type = type;
    this.#turn = new Turn({ ...type, nameCall }, folder, listener, new Set(), mcpServers);
  }

  onUpdate(update: Update): void {
    this.#turn.onUpdate(update);
  }

  end(): AgentEvent[] {
    this.#turn.end();
    return this.#events;
  }

  #keep(event: AgentEvent): void {
    if (event.type !== 'quote' || !this.#type.isInjected?.(event.text)) {
      this.#events.push(event);
    }
  }
}
