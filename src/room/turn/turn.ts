import type {
  Agent,
  AgentEvent,
  GateAnswer,
  PromptBlock,
  QuestionAnswer,
  TurnListener,
} from '../../agents/contract';
import { messageOf } from '../../common/errors';
import { partOf } from '../../ledger/artifacts';
import type { Call } from '../../ledger/call';
import type { Speaker } from '../../ledger/discord-patches';
import type { Author, Statement } from '../../ledger/ledger';
import type { Question } from '../../ledger/question';
import type { Hash } from '../../ledger/record';
import type { Patch, Place, PlanStep, Usage } from '../../ledger/verbs';
import { OWNER, QUIPU } from '../authors';
import { Capture } from '../files/capture';
import { newTurnId } from '../ids';
import type { RoomParts } from '../parts';
import { agentFolders, folderOf } from '../team/lookup';
import { causesOf } from '../team/post';
import { firesOf } from '../watches/report';
import { auditBypass, hasBypassed } from './audit';
import { CallRecorder, type ResultEvent } from './call-recorder';
import type { TurnRequest, TurnSetting, TurnWriter } from './context';
import { Denials, type Denial } from './denials';
import { Gate } from './gate';
import { promptPatch } from './own-prompts';
import { OwnTools } from './own-tools';
import { TextRecorder } from './text-recorder';
import { Withholding } from './withholding';

export type Ending = Patch<'turn.ended'>;

/** Writes one turn into the ledger, from its prompt to its end. What comes later is dropped. */
export class Turn implements TurnListener {
  readonly writer: TurnWriter;
  readonly tools: OwnTools;
  /** How many turns in a row agents have caused, with this one. */
  hops: number;
  readonly #parts: RoomParts;
  readonly #setting: TurnSetting;
  readonly #isFollowUp: boolean;
  readonly #denials = new Denials();
  readonly #audits: Promise<void>[] = [];
  readonly #stop = new AbortController();
  readonly #ended = new AbortController();
  readonly #text: TextRecorder;
  readonly #calls: CallRecorder;
  readonly #capture: Capture;
  readonly #gate: Gate;
  #stopRecord: Hash | undefined;
  #hearsReasons = false;
  #onHeard: (() => void) | undefined;
  #planRevision = 0;
  #usageRevision = 0;
  #questionCount = 0;

  constructor(parts: RoomParts, setting: TurnSetting, request: TurnRequest) {
    const { scope, agent } = setting;
    const append: TurnWriter['append'] = (draft) =>
      parts.ledger.append({ ...draft, channel: scope });
    const { id, after, cause, letters = [], watches = [], hops = 0 } = request;
    const prompt = append({
      author: QUIPU,
      artifact: id,
      verb: 'turn.prompted',
      patch: promptPatch(request),
      causes: [cause, ...causesOf(letters), ...firesOf(watches)],
    });
    parts.post.markDelivered(letters, prompt.hash);
    parts.watches.markDelivered(watches, prompt.hash);
    this.hops = hops;
    this.writer = { scope, turn: id, agent, prompt: prompt.hash, append };
    this.#parts = parts;
    this.#setting = setting;
    this.#isFollowUp = after === 'denial';
    this.#text = new TextRecorder(this.writer, parts.liveText);
    this.#capture = new Capture(parts, this.writer);
    this.#calls = new CallRecorder(this.writer, withholdingIn(parts, scope), {
      beforeNewCall: () => {
        this.#text.endBlock();
        this.#denials.noteProgress();
      },
      onEnd: (record, result) => this.#capture.end(record, result),
    });
    this.#gate = new Gate(parts, setting, {
      isStopped: () => this.#stopRecord !== undefined,
      onDenial: (denial) => this.#onDenial(denial),
    });
    this.tools = new OwnTools(this.#calls, this.gate);
  }

  /** Aborts when the agent should stop working on the turn. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Whoever it goes back to, if that is not the owner. All that it starts must carry this on. */
  get guest(): Speaker | undefined {
    return this.#setting.guest;
  }

  get mayHaveDelegated(): boolean {
    return this.#calls.mayHaveDelegated;
  }

  get hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  readonly onEvent = (event: AgentEvent): void => {
    if (this.hasEnded) {
      return;
    }
    this.#noteHeard();
    switch (event.type) {
      case 'reply':
      case 'thought':
      case 'quote':
        this.#text.write(event);
        this.#denials.noteProgress();
        break;
      case 'plan':
        this.#recordPlan(event.steps);
        break;
      case 'usage':
        this.#recordUsage(event.usage);
        break;
      case 'call':
        this.#calls.report(event.id, event.call);
        break;
      case 'result':
        this.#onResult(event);
        break;
    }
  };

  readonly gate = async (id: string, call: Call, signal: AbortSignal): Promise<GateAnswer> => {
    if (this.hasEnded || this.signal.aborted) {
      return { allow: false, reason: 'The turn was stopped.' };
    }
    const record = this.#calls.toJudge(id, call);
    this.#capture.request(record);
    const answer = await this.#gate.judge(record, signal);
    if (answer.allow) {
      await this.#capture.allow(record, answer.byOwner ?? false, signal);
    }
    return answer;
  };

  readonly ask = async (question: Question, signal: AbortSignal): Promise<QuestionAnswer> => {
    if (this.hasEnded) {
      return { action: 'cancel' };
    }
    this.#text.endBlock();
    const id = partOf(this.writer.turn, 'question', ++this.#questionCount);
    const withdrawn = AbortSignal.any([signal, this.signal, this.#ended.signal]);
    return this.#parts.questions.ask(this.writer, id, question, withdrawn);
  };

  /** Does not wait for its record: Stop has to work when the disk does not. */
  stop(place: Place): void {
    if (!this.hasEnded) {
      this.#stopRecord ??= this.#append(OWNER, { verb: 'turn.stopped', patch: { place } }, []);
    }
    this.#stop.abort();
  }

  /** Ends the turn at once with this cause, and tells the agent to stop. */
  fail(detail: string): void {
    this.end({ outcome: 'failed', detail });
    this.#stop.abort();
  }

  /**
   * Prompts the agent and records how it ends. Answers with the turn that must follow, if any.
   * `onHeard` is called at the first sign that the prompt has arrived.
   */
  async run(
    agent: Agent,
    blocks: PromptBlock[],
    onHeard: () => void,
  ): Promise<TurnRequest | undefined> {
    const { hearsReasons } = agent;
    this.#hearsReasons = hearsReasons;
    this.#onHeard = onHeard;
    const stopReason = await agent.prompt(blocks, this, this.signal);
    this.#noteHeard();
    await Promise.all(this.#audits);
    await this.#capture.settled();

    const text = this.#denials.followUp({ hearsReasons, isFollowUp: this.#isFollowUp });
    const next = text && !this.#stopRecord ? newTurnId(this.#parts.ledger.home) : undefined;
    const patch = { stopReason, next };
    const cause = this.#finish(this.writer.agent, { verb: 'turn.replied', patch });
    return text && next && cause
      ? { id: next, text, cause, after: 'denial', hops: this.hops, guest: this.guest }
      : undefined;
  }

  end(ending: Ending): void {
    this.#finish(QUIPU, { verb: 'turn.ended', patch: ending });
  }

  #noteHeard(): void {
    this.#onHeard?.();
    this.#onHeard = undefined;
  }

  #onDenial(denial: Denial): void {
    this.#denials.add(denial);
    // An agent that cannot be told why would go on against the owner's word until its turn ends.
    if (denial.source === 'owner' && !this.#hearsReasons) {
      this.#stop.abort();
    }
  }

  #onResult(result: ResultEvent): void {
    const record = this.#calls.find(result.id);
    if (!hasBypassed(record, result)) {
      record.finish(result);
      return;
    }
    const audit = auditBypass(this.#parts, this.#setting, record, result).catch(messageOf);
    this.#audits.push(audit.then((fault) => (fault === undefined ? undefined : this.fail(fault))));
  }

  /** Answers with the hash of the last record, unless the turn had ended before. */
  #finish(author: Author, statement: Statement): Hash | undefined {
    if (this.hasEnded) {
      return undefined;
    }
    this.#ended.abort();
    this.#text.endBlock();
    const calls = this.#calls.end();
    if (this.#stopRecord) {
      // However the agent took it, by an answer, an error or dying, the owner's Stop is the cause.
      const stopped = { verb: 'turn.ended', patch: { outcome: 'stopped' } } as const;
      return this.#append(QUIPU, stopped, [...calls, this.#stopRecord]);
    }
    return this.#append(author, statement, calls);
  }

  #recordPlan(steps: PlanStep[]): void {
    if (this.#planRevision === 0) {
      this.#text.endBlock();
    }
    this.writer.append({
      author: this.writer.agent,
      artifact: partOf(this.writer.turn, 'plan'),
      verb: 'turn.planned',
      patch: { revision: ++this.#planRevision, steps },
      causes: [this.writer.prompt],
    });
  }

  #recordUsage(usage: Usage): void {
    this.writer.append({
      author: this.writer.agent,
      artifact: partOf(this.writer.turn, 'usage'),
      verb: 'turn.metered',
      patch: { revision: ++this.#usageRevision, ...usage },
      causes: [this.writer.prompt],
    });
  }

  #append(author: Author, statement: Statement, causes: Hash[]): Hash {
    const { append, turn, prompt } = this.writer;
    return append({ ...statement, author, artifact: turn, causes: [prompt, ...causes] }).hash;
  }
}

function withholdingIn(parts: RoomParts, scope: string): Withholding {
  const { permissions, state, site } = parts;
  const place = { folder: folderOf(parts, scope), home: permissions.userHome };
  return new Withholding(place, (file) =>
    permissions.hides(file, () => agentFolders(state, site.folder)),
  );
}
