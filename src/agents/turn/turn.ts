import { isDeepStrictEqual } from 'node:util';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { deferred } from '../../common/deferred';
import { Emitter } from '../../common/emitter';
import type { Call } from '../../ledger/call';
import type { PlanStep } from '../../ledger/verbs';
import type { Form } from '../acp/form';
import type { Chunk, Update } from '../acp/updates';
import type { GateAnswer, PromptBlock, QuestionAnswer, TurnListener } from '../contract';
import { within } from '../step';
import type { AgentType, HookCall, HookResult } from '../types/agent-type';
import { CallBook, type Entry } from './call-book';
import { Echo } from './echo';
import { Gatekeeper } from './gatekeeper';
import { diffsOf, outputOf, withRequest, withUpdate, type ToolReport } from './report';

/** How long a request waits for the update that says what it is about. */
const INPUT_LIMIT_MS = 5000;

/** A reply is kept as text, and must not seem empty or whole without its image. */
const IMAGE_STAND_IN = '\n\n(The agent sent an image, which Quipu does not keep.)\n\n';

/** Turns what an agent says during one prompt, over ACP and through its hook, into events. */
export class Turn {
  readonly #type: AgentType;
  readonly #folder: string;
  readonly #nameCall: (report: ToolReport) => Call;
  readonly #listener: TurnListener;
  readonly #unfinished: Set<string>;
  readonly #book = new CallBook();
  readonly #gatekeeper: Gatekeeper;
  readonly #echo: Echo;
  readonly #reported = new Emitter<void>();
  /** Results known only from a hook. They count if the agent moves on without reporting them. */
  readonly #hookResults = new Map<Entry, HookResult>();
  /** How many of the book's entries the room has been shown. */
  #shownCount = 0;
  #plan: PlanStep[] = [];
  #hasEnded = false;

  /** `unfinished` has the ids of calls that outlived earlier turns. This turn adds its own. */
  constructor(
    type: AgentType,
    folder: string,
    listener: TurnListener,
    unfinished: Set<string>,
    mcpServers?: string[],
    prompt: PromptBlock[] = [],
  ) {
    this.#echo = new Echo(prompt);
    this.#unfinished = unfinished;
    this.#type = type;
    this.#folder = folder;
    this.#nameCall = (report) => type.nameCall(report, folder, mcpServers);
    this.#listener = listener;
    this.#gatekeeper = new Gatekeeper(listener, this.#book);
  }

  get isWithdrawn(): boolean {
    return this.#gatekeeper.withdrawn.aborted;
  }

  get hasDenial(): boolean {
    return this.#book.entries.some(({ questions }) =>
      questions.some(({ isAllowed }) => isAllowed === false),
    );
  }

  get hasRunningCommand(): boolean {
    return this.#book.entries.some(
      ({ questions: [first], isFinished }) =>
        !isFinished && first?.isAllowed && first.call.kind === 'shell',
    );
  }

  onUpdate(update: Update): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        this.#onText('reply', update);
        break;
      case 'agent_thought_chunk':
        this.#onText('thought', update);
        break;
      case 'user_message_chunk':
        this.#onText('quote', update);
        break;
      case 'plan':
        this.#showPlan(update.entries.map(({ content, status }) => ({ text: content, status })));
        break;
      case 'tool_call':
        if (!this.#type.isNotice?.(update)) {
          const entry = this.#book.open(update.toolCallId, update.rawInput);
          entry.report.firstTitle ??= update.title;
          this.#onReport(entry, update);
        }
        break;
      case 'tool_call_update': {
        const known = this.#book.find(update.toolCallId);
        if (known ?? this.#isNews(update)) {
          this.#onReport(known ?? this.#book.open(update.toolCallId), update);
        }
        break;
      }
      default:
        break;
    }
  }

  async onRequest(request: ToolCallUpdate, signal: AbortSignal): Promise<GateAnswer> {
    const entry = this.#book.open(request.toolCallId);
    if (this.#type.lacksInput?.(entry.report)) {
      await this.#inputOf(entry);
    }
    const report = withRequest(entry.report, request);
    const asked = this.#nameCall(report);
    const { call: allowed, byOwner = false } = entry.questions[0] ?? {};
    const call = allowed && this.#type.nameFollowUp?.({ allowed, byOwner, asked, request, report });
    return this.#ask(entry, call ?? asked, signal);
  }

  async onForm({ question, toolCallId }: Form, signal: AbortSignal): Promise<QuestionAnswer> {
    this.#catchUp();
    // Claude's question tool sends its form in place of a request, so that counts as one.
    const entry = toolCallId === undefined ? undefined : this.#book.find(toolCallId);
    if (entry?.shown?.kind === 'internal' && !(await this.#ask(entry, entry.shown, signal)).allow) {
      return { action: 'cancel' };
    }
    return this.#listener.ask(question, AbortSignal.any([signal, this.#gatekeeper.withdrawn]));
  }

  onHook(hookCall: HookCall, signal: AbortSignal): Promise<GateAnswer> {
    this.#finishUnreported();
    return this.#ask(this.#book.openForHook(hookCall), hookCall.call, signal);
  }

  onRan(result: HookResult): void {
    const entry = this.#book.find(result.id);
    if (entry) {
      this.#hookResults.set(entry, result);
    }
  }

  /** Denies every open and later request of this turn. */
  withdraw(): void {
    this.#gatekeeper.withdraw();
  }

  end(): void {
    this.#catchUp();
    this.#hasEnded = true;
    this.withdraw();
    this.#book.unfinishedIds.forEach((id) => this.#unfinished.add(id));
  }

  #onText(type: 'reply' | 'thought' | 'quote', { content, messageId }: Chunk): void {
    const standIn = type === 'reply' && content.type === 'image' ? IMAGE_STAND_IN : '';
    const text = content.type === 'text' ? content.text : standIn;
    if (text !== '' && !(type === 'quote' && this.#echo.repeats(text))) {
      this.#catchUp();
      this.#listener.onEvent({ type, text, messageId });
    }
  }

  #ask(entry: Entry, call: Call, signal: AbortSignal): Promise<GateAnswer> {
    if (entry.questions.length === 0 && !this.#hasEnded) {
      this.#show(entry, call);
    }
    return this.#gatekeeper.ask(entry, call, signal);
  }

  /** Whether an update about a call that this turn does not know tells of a new one. */
  #isNews(update: ToolCallUpdate): boolean {
    // After a restart, Copilot closes the calls of the last process with a bare failure.
    const isBareFailure = update.status === 'failed' && !update.kind && !update.title;
    const isEarlier = this.#unfinished.has(update.toolCallId);
    return !isBareFailure && !isEarlier && !this.#type.isNotice?.(update);
  }

  #onReport(entry: Entry, update: ToolCallUpdate): void {
    if (entry.isFinished) {
      return;
    }
    entry.report = withUpdate(entry.report, update);
    this.#reported.emit();
    const { status } = entry.report;
    const isFinal = status === 'completed' || status === 'failed';
    // What the gate judged stays as it was, and so does a call that has already had its effect.
    if (entry.questions.length === 0 && !(isFinal && entry.shown)) {
      const call = this.#nameCall(entry.report);
      // Most agents announce a call before its input, when it cannot be named yet.
      if (call.kind !== 'other' || status !== 'pending') {
        this.#show(entry, call);
      }
    }
    if (isFinal) {
      this.#finish(entry, status, outputOf(entry.report));
    }
  }

  #finish(entry: Entry, status: 'completed' | 'failed', output: string): void {
    entry.isFinished = true;
    const isDone = status === 'completed';
    const diffs = isDone ? diffsOf(entry.report, this.#folder) : [];
    // That a denied call failed is no news. That it completed is.
    const asked = entry.questions.filter(({ isAllowed }) => isDone || isAllowed !== false);
    for (const { id } of entry.questions.length > 0 ? asked : [entry]) {
      this.#listener.onEvent({ type: 'result', id, status, output, diffs });
    }
    const plan = isDone ? this.#type.planOf?.(entry.report) : undefined;
    if (plan) {
      this.#showPlan(plan);
    }
  }

  /** Tells the room of all that came before the event that it is about to get. */
  #catchUp(): void {
    this.#showUpTo(this.#book.entries.length);
    this.#finishUnreported();
  }

  #finishUnreported(): void {
    for (const [entry, { output }] of this.#hookResults) {
      if (!entry.isFinished && entry.report.firstTitle === undefined) {
        this.#finish(entry, 'completed', output);
      }
    }
    this.#hookResults.clear();
  }

  #show(entry: Entry, call: Call): void {
    this.#showUpTo(this.#book.entries.lastIndexOf(entry));
    if (!isDeepStrictEqual(entry.shown, call)) {
      entry.shown = call;
      this.#listener.onEvent({ type: 'call', id: entry.id, call });
    }
  }

  #showUpTo(end: number): void {
    for (const entry of this.#book.entries.slice(this.#shownCount, end)) {
      if (!entry.shown) {
        entry.shown = this.#nameCall(entry.report);
        this.#listener.onEvent({ type: 'call', id: entry.id, call: entry.shown });
      }
    }
    this.#shownCount = Math.max(this.#shownCount, end);
  }

  #showPlan(steps: PlanStep[]): void {
    if (!isDeepStrictEqual(steps, this.#plan)) {
      this.#plan = steps;
      this.#listener.onEvent({ type: 'plan', steps });
    }
  }

  async #inputOf(entry: Entry): Promise<void> {
    const arrived = deferred<undefined>();
    const watch = this.#reported.on(() => {
      if (!this.#type.lacksInput?.(entry.report)) {
        arrived.resolve(undefined);
      }
    });
    await within(INPUT_LIMIT_MS, arrived.promise);
    watch.dispose();
  }
}
