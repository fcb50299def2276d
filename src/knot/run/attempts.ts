import { setTimeout as sleep } from 'node:timers/promises';
import type { Attachment } from '../../ledger/attachment';
import type { Hash } from '../../ledger/record';
import type { Answer, RunScope } from '../../room/rig/run-scope';
import { preference } from '../../room/team/preferences';
import type { WholeRoom } from '../../room/whole-room';
import { Budget } from './budget';
import { resumed } from './prompt';

const MOST_RESUMES = 10;
const DEFAULT_SECONDS = 300;
/** An attempt with less time than this is not begun. */
const LEAST_MS = 5000;

export type Result = Answer | { outcome: 'timeout'; detail: string };

export interface AttemptListener {
  resumed(sessionId: string, attempt: number): void;
  wasEmpty(attempt: number): void;
}

/** Prompts the agent of one run until it replies. A profile's timeout is one budget for it all. */
export class Attempts {
  readonly #total: Budget | undefined;

  constructor(
    private readonly room: WholeRoom,
    private readonly run: RunScope,
    private readonly stop: AbortSignal,
    timeout: number | undefined,
  ) {
    this.#total = timeout === undefined ? undefined : new Budget(timeout);
  }

  async untilReply(
    prompt: { text: string; attachments: Attachment[]; cause: Hash },
    listener: AttemptListener,
  ): Promise<Result> {
    const delayMs = preference(this.room, 'quipu.rig.retrySeconds') * 1000;
    let { sessionId } = this.run;
    for (let resumes = 0; ; resumes++) {
      const result = await this.once(resumed(prompt.text, resumes), prompt);
      const isEmpty = result.outcome === 'replied' && result.reply === '';
      if (isEmpty) {
        listener.wasEmpty(resumes + 1);
      } else if (result.outcome !== 'failed' && result.outcome !== 'timeout') {
        return result;
      }
      const detail = 'detail' in result ? result.detail : 'the agent ended without a reply';
      const hasTime = (this.#total?.leftMs ?? Infinity) - delayMs >= LEAST_MS;
      const isHopeless = resumes === 0 && (isEmpty || !hasTime);
      sessionId = this.run.sessionId ?? sessionId;
      if (isHopeless || sessionId === undefined || this.#isSignedOut) {
        return isEmpty ? { outcome: 'timeout', detail } : result;
      }
      if (!hasTime || resumes === MOST_RESUMES) {
        return { outcome: 'timeout', detail: `gave up after ${resumes + 1} attempts: ${detail}` };
      }
      await this.#pause(delayMs);
      listener.resumed(sessionId, resumes + 1);
    }
  }

  async once(text: string, given: { attachments: Attachment[]; cause: Hash }): Promise<Result> {
    const { run, room } = this;
    if (this.stop.aborted) {
      return { outcome: 'stopped' };
    }
    const budget = this.#total ?? new Budget(DEFAULT_SECONDS);
    const detail = `the agent did not finish within ${budget.seconds} s`;
    if (budget.leftMs <= 0) {
      return { outcome: 'timeout', detail };
    }
    const onSpent = (): void => void run.halt(`Quipu stopped the turn: ${detail}.`).catch(() => 0);
    const watch = room.state.onDidChange(() => budget.setRunning(!run.isWaiting));
    budget.signal.addEventListener('abort', onSpent);
    budget.setRunning(true);
    try {
      const answer = await run.prompt(text, given.attachments, given.cause);
      const isLate = budget.signal.aborted && answer.outcome !== 'replied';
      return isLate ? { outcome: 'timeout', detail } : answer;
    } finally {
      watch.dispose();
      budget.setRunning(false);
      budget.signal.removeEventListener('abort', onSpent);
    }
  }

  /** No number of attempts would help. */
  get #isSignedOut(): boolean {
    const agent = this.room.conversations.agentStateOf(this.run.scope);
    return agent.state === 'blocked' && agent.obstacle.kind === 'signedOut';
  }

  async #pause(ms: number): Promise<void> {
    this.#total?.setRunning(true);
    await sleep(ms, undefined, { signal: this.stop }).catch(() => undefined);
    this.#total?.setRunning(false);
  }
}
