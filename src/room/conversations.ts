import { Emitter, type Disposable } from '../common/emitter';
import { Serial } from '../common/serial';
import { foldAll } from '../ledger/folds/fold';
import { turnFold } from '../ledger/folds/turn';
import { readAll, readEntries } from '../ledger/reader';
import type { Hash } from '../ledger/record';
import type { Patch } from '../ledger/verbs';
import { keepAttachments } from './attachments';
import { OWNER, QUIPU } from './authors';
import type { CommandOf } from './commands';
import { Conversation } from './conversation';
import { newTurnId, turnIdOf } from './ids';
import type { RoomParts } from './parts';
import { enterScope } from './scopes';
import { agentOf, folderOf } from './team/lookup';
import { checkGuestMessage, hopsOfPeer } from './turn/guests';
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
    agentOf(this.#parts.state, scope);
    const conversation =
      this.#live.get(scope) ??
      new Conversation(scope, this.#parts, () => this.#changed.emit(undefined));
    this.#live.set(scope, conversation);
    return conversation;
  }

  /** Those of an agent that have come to life. */
  of(agent: string): Conversation[] {
    return this.live.filter((conversation) => conversation.agent.id === agent);
  }

  agentStateOf(scope: string): AgentState {
    return this.#live.get(scope)?.agentState ?? { state: 'stopped' };
  }

  onDidChangeAgentState(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  /**
   * Records a message, unless it has come before, and answers with the turn that it opens.
   * `request` is the record of another home's that has asked for it.
   */
  say(command: CommandOf<'send'>, request?: { turn: string; cause: Hash }): Promise<string> {
    const { scope, text, place, speaker, source, context, attachments: drafts = [] } = command;
    return this.#writes.run(async () => {
      const { ledger } = this.#parts;
      const folder = folderOf(this.#parts, scope);
      const turn =
        request?.turn ?? (source ? turnIdOf(ledger.home, scope, source) : newTurnId(ledger.home));
      if ((request ?? source) && (await this.#isKnown(turn))) {
        return turn;
      }
      if (text.trim() === '' && drafts.length === 0) {
        throw new Error('The message is empty.');
      }
      if (speaker) {
        checkGuestMessage(speaker, drafts);
      }
      const keeper = speaker ? QUIPU : OWNER;
      const { attachments, causes } = await keepAttachments(ledger, drafts, folder, keeper);
      const message = { text, place, attachments, speaker, source, context };
      return this.#record({ scope, turn }, message, request ? [...causes, request.cause] : causes);
    });
  }

  /** It stays its speaker's. `text` takes the place of the owner's words, and the attachments stay. */
  sayAgain(again: Omit<CommandOf<'sendAgain'>, 'type'>, text?: string): Promise<string> {
    const { scope, turn, place } = again;
    return this.#writes.run(async () => {
      const earlier = foldAll(
        turnFold,
        await readAll(this.#parts.ledger.store, { artifacts: [turn] }),
      );
      if (earlier?.scope !== scope || !earlier.message) {
        throw new Error('This conversation has no such message.');
      }
      const { attachments, message } = earlier;
      const { speaker, guest, context } = message.patch;
      // With other words it no longer stands for the message that it came from.
      const source = text === undefined ? message.patch.source : undefined;
      const words = { text: text ?? earlier.text, attachments, context };
      const patch = { ...words, place, speaker, guest, source };
      return this.#record({ scope, turn: newTurnId(this.#parts.ledger.home) }, patch, [
        message.hash,
      ]);
    });
  }

  /** Also if its records are rewound or erased. */
  async #isKnown(turn: string): Promise<boolean> {
    const { store, home } = this.#parts.ledger;
    return (await readEntries(store, { home, artifacts: [turn] })).length > 0;
  }

  async #record(
    { scope, turn }: { scope: string; turn: string },
    message: Patch<'channel.message'>,
    causes: Hash[],
  ): Promise<string> {
    const { ledger } = this.#parts;
    const { speaker } = message;
    await enterScope(this.#parts, scope, speaker);
    const hops = speaker?.role === 'agent' ? await hopsOfPeer(ledger, scope) : undefined;
    const latest = await ledger.store.query({ channel: scope, newestFirst: true, limit: 1 });
    await ledger.commit({
      author: speaker ? { name: speaker.id, role: speaker.role } : OWNER,
      channel: scope,
      artifact: turn,
      verb: 'channel.message',
      patch: {
        ...message,
        hops,
        attachments: message.attachments?.length ? message.attachments : undefined,
      },
      causes: [...latest.map(({ hash }) => hash), ...causes],
    });
    return turn;
  }
}
