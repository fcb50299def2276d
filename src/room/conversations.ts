import { Emitter, type Disposable } from '../common/emitter';
import { Serial } from '../common/serial';
import { foldAll } from '../ledger/folds/fold';
import type { AgentProfile } from '../ledger/folds/roster';
import { turnFold } from '../ledger/folds/turn';
import { readAll } from '../ledger/reader';
import { ROOM_CHANNEL, type Hash } from '../ledger/record';
import type { Patch } from '../ledger/verbs';
import { keepAttachments } from './attachments';
import { OWNER } from './authors';
import type { CommandOf } from './commands';
import { Conversation } from './conversation';
import { newId, newTurnId } from './ids';
import type { RoomParts } from './parts';
import { changeScope } from './scopes';
import { findAgentType, type AgentType } from './settings';
import type { AgentState } from './views';

/** The room's conversations. One comes to life when it is first used, not when the room opens. */
export class Conversations {
  readonly #parts: RoomParts;
  readonly #live = new Map<string, Conversation>();
  readonly #changed = new Emitter<undefined>();
  readonly #writes = new Serial();

  constructor(parts: RoomParts) {
    this.#parts = parts;
  }

  get live(): Conversation[] {
    return [...this.#live.values()];
  }

  get(scope: string): Conversation {
    const conversation = this.#live.get(scope) ?? this.#revive(scope);
    this.#live.set(scope, conversation);
    return conversation;
  }

  agentStateOf(scope: string): AgentState {
    return this.#live.get(scope)?.agentState ?? { state: 'stopped' };
  }

  onDidChangeAgentState(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  /** Opens a scope with the room's agent of that type. */
  async open(agentType: string | undefined): Promise<string> {
    const { ledger, state, settings } = this.#parts;
    const type = findAgentType(settings, agentType);
    const agent = await this.#writes.run(() => this.#agentOf(type));
    const scope = newId();
    await ledger.commit({
      author: OWNER,
      channel: scope,
      artifact: `scope:${scope}`,
      verb: 'scope.opened',
      patch: { agent: agent.id },
      causes: [agent.position.hash],
    });
    await state.caughtUp();
    // Each process takes hundreds of megabytes, and a conversation can resume without its own.
    for (const earlier of this.live.filter((other) => other.agent.id === agent.id)) {
      void earlier.releaseIfIdle();
    }
    return scope;
  }

  /** Records the owner's message, and answers with the turn that it opens. */
  say({ scope, text, place, attachments: drafts = [] }: CommandOf<'send'>): Promise<string> {
    return this.#writes.run(async () => {
      const { ledger, site } = this.#parts;
      this.get(scope);
      if (text.trim() === '' && drafts.length === 0) {
        throw new Error('The message is empty.');
      }
      const { attachments, causes } = await keepAttachments(ledger, drafts, site.folder);
      return this.#record(scope, { text, place, attachments }, causes);
    });
  }

  sayAgain({ scope, turn, place }: CommandOf<'sendAgain'>): Promise<string> {
    return this.#writes.run(async () => {
      const earlier = foldAll(
        turnFold,
        await readAll(this.#parts.ledger.store, { artifacts: [turn] }),
      );
      if (earlier?.scope !== scope || !earlier.message) {
        throw new Error('This conversation has no such message.');
      }
      const { text, attachments, message } = earlier;
      return this.#record(scope, { text, place, attachments }, [message.hash]);
    });
  }

  async #record(scope: string, message: Patch<'channel.message'>, causes: Hash[]): Promise<string> {
    const { ledger, state } = this.#parts;
    if (state.scopes.get(scope)?.isArchived) {
      await changeScope(this.#parts, scope, {
        verb: 'scope.archived',
        patch: { isArchived: false },
      });
    }
    const turn = newTurnId();
    const latest = await ledger.store.query({ channel: scope, newestFirst: true, limit: 1 });
    await ledger.commit({
      author: OWNER,
      channel: scope,
      artifact: turn,
      verb: 'channel.message',
      patch: {
        ...message,
        attachments: message.attachments?.length ? message.attachments : undefined,
      },
      causes: [...latest.map(({ hash }) => hash), ...causes],
    });
    return turn;
  }

  #revive(scope: string): Conversation {
    const { agents, scopes } = this.#parts.state;
    const agent = agents.get(scopes.get(scope)?.agent ?? '');
    if (!agent) {
      throw new Error(`This room has no conversation "${scope}".`);
    }
    return new Conversation(scope, agent, this.#parts, () => this.#changed.emit(undefined));
  }

  async #agentOf({ type, title }: AgentType): Promise<AgentProfile> {
    const { ledger, state } = this.#parts;
    const known = [...state.agents.values()].find((agent) => agent.type === type);
    if (known) {
      return known;
    }
    const id = `${type}-${newId().slice(0, 8)}`;
    await ledger.commit({
      author: OWNER,
      channel: ROOM_CHANNEL,
      artifact: `agent:${id}`,
      verb: 'agent.identity',
      patch: { id, name: title, type },
      causes: [],
    });
    await state.caughtUp();
    const added = state.agents.get(id);
    if (!added) {
      throw new Error('The new agent was saved but cannot be read back. Run `quipu verify`.');
    }
    return added;
  }
}
