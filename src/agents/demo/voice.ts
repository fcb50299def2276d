import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  methods,
  type AgentContext,
  type PermissionOption,
  type SessionUpdate,
  type ToolCall,
} from '@agentclientprotocol/sdk';
import { deferred } from '../../common/deferred';
import { usageOf, type Choices } from './controls';
import type { Session } from './session';

/** Slow enough to be seen streaming. */
const WORD_MS = 12;

const OPTIONS: PermissionOption[] = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
];

export type Answer = 'allowed' | 'denied' | 'cancelled';

/** All that the demo agent tells or asks its client during one turn. */
export class Voice {
  readonly #client: AgentContext;
  readonly #session: Session;
  readonly #choices: Choices;
  readonly #stopped: AbortSignal;

  constructor(client: AgentContext, session: Session, choices: Choices, stopped: AbortSignal) {
    this.#client = client;
    this.#session = session;
    this.#choices = choices;
    this.#stopped = stopped;
  }

  async say(markdown: string): Promise<void> {
    await this.#stream('agent_message_chunk', markdown);
    await this.#session.remember('agent', markdown);
    await this.report(usageOf(this.#session));
  }

  think(text: string): Promise<void> {
    return this.#stream('agent_thought_chunk', text);
  }

  report(update: SessionUpdate): Promise<void> {
    return this.#client.notify(methods.client.session.update, {
      sessionId: this.#session.id,
      update,
    });
  }

  /** A stop counts as the answer, so that an allow that comes late runs nothing. */
  async ask(toolCall: ToolCall): Promise<Answer> {
    this.#stopped.throwIfAborted();
    const stop = deferred<undefined>();
    this.#stopped.addEventListener('abort', () => stop.resolve(undefined));
    const request = this.#client.request(methods.client.session.requestPermission, {
      sessionId: this.#session.id,
      toolCall,
      options: OPTIONS,
    });
    const outcome = (await Promise.race([stop.promise, request]))?.outcome;
    if (outcome?.outcome !== 'selected' || this.#stopped.aborted) {
      return 'cancelled';
    }
    return outcome.optionId === 'allow' ? 'allowed' : 'denied';
  }

  async #stream(
    sessionUpdate: 'agent_message_chunk' | 'agent_thought_chunk',
    text: string,
  ): Promise<void> {
    const messageId = randomUUID();
    const words = this.#choices.isInstant ? [text] : text.split(/(?<=\s)(?=\S)/);
    for (const word of words) {
      await sleep(WORD_MS, undefined, { signal: this.#stopped });
      await this.report({ sessionUpdate, messageId, content: { type: 'text', text: word } });
    }
  }
}
