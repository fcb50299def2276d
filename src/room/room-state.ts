import { Emitter, type Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import type { Log } from '../common/log';
import { FoldEngine } from '../ledger/fold-engine';
import { homeOf } from '../ledger/folds/actor';
import { approvalOf, SETTLING_VERBS } from '../ledger/folds/approval';
import { foldAll, groupByArtifact } from '../ledger/folds/fold';
import { noteFold, type OpenNote } from '../ledger/folds/inbox';
import { mailFold, type Mail } from '../ledger/folds/mail';
import { rememberedFold, RULE_VERBS, type RememberedRule } from '../ledger/folds/permissions';
import { pullRequestFold, type PullRequest } from '../ledger/folds/pull-request';
import { QUESTION_CLOSERS, questionFold } from '../ledger/folds/question';
import {
  agentFold,
  orderFold,
  scopeFold,
  type AgentProfile,
  type ScopeState,
} from '../ledger/folds/roster';
import type { Approval, QuestionRow, ShellRow } from '../ledger/folds/rows';
import { SHELL_CLOSERS, shellFold } from '../ledger/folds/shell';
import { TURN_CLOSERS, TURN_OPENERS, turnFold, type TurnState } from '../ledger/folds/turn';
import type { Ledger } from '../ledger/ledger';
import { readAll } from '../ledger/reader';
import type { Interaction } from '../ledger/record';
import type { Verb } from '../ledger/verbs';
import { importedAgent, importedScope } from './data/imported-roster';

const STANDING_VERBS: Verb[] = [
  'agent.identity',
  'agent.removed',
  'roster.ordered',
  'scope.opened',
  'scope.resumed',
  'scope.titled',
  'scope.archived',
  'scope.configured',
  ...RULE_VERBS,
];
const OPEN_THINGS: { verbs: Verb[]; unless: Verb[] }[] = [
  { verbs: TURN_OPENERS, unless: TURN_CLOSERS },
  { verbs: ['tool.asked'], unless: SETTLING_VERBS },
  { verbs: ['question.asked'], unless: QUESTION_CLOSERS },
  { verbs: ['shell.started'], unless: SHELL_CLOSERS },
  { verbs: ['mail.sent'], unless: ['mail.delivered'] },
  { verbs: ['inbox.noted'], unless: ['inbox.delivered'] },
  { verbs: ['pull.noted'], unless: ['pull.removed'] },
];
const FOLLOWED = new Set<Verb>([
  ...STANDING_VERBS,
  ...OPEN_THINGS.flatMap(({ verbs, unless }) => [...verbs, ...unless]),
  'message.edited',
  'shell.ended',
  'mail.released',
]);

/**
 * The folds that the room keeps in memory: who is here, its rules, and what is still open. What has
 * ended is dropped, so this does not grow with history. Only this home's records count,
 * but imported agents and conversations are listed, to be read.
 */
export class RoomState implements Disposable {
  readonly agents = new Map<string, AgentProfile>();
  readonly scopes = new Map<string, ScopeState>();
  readonly remembered = new Map<string, RememberedRule>();
  readonly openTurns = new Map<string, TurnState>();
  readonly openApprovals = new Map<string, Approval>();
  readonly openQuestions = new Map<string, QuestionRow>();
  /** Those that run, and those whose result waits for a prompt. */
  readonly openShells = new Map<string, ShellRow>();
  readonly openMail = new Map<string, Mail>();
  readonly openNotes = new Map<string, OpenNote>();
  readonly pullRequests = new Map<string, PullRequest>();
  /** The owner's order of agents. Those that it does not name come last. */
  order: string[] = [];
  readonly #changed = new Emitter<undefined>();
  readonly #ledger: Ledger;
  readonly #engine: FoldEngine;
  readonly #rosterWatch: Disposable;
  /** A record of each imported agent and conversation. Once synced, the roster says whose it is. */
  readonly #imports = new Map<string, Interaction>();

  constructor(ledger: Ledger, log: Log) {
    const onError = (error: unknown): void =>
      log.warn(`Cannot read the ledger: ${messageOf(error)}`);
    this.#ledger = ledger;
    this.#rosterWatch = ledger.members.onDidChange(
      () => void this.#engine.refresh([...this.#imports.values()]).catch(onError),
    );
    this.#engine = new FoldEngine(ledger, {
      // What is only synced is a member's, and `Peers` has it.
      follows: ({ verb, synced, target }) =>
        FOLLOWED.has(verb) && (!synced || this.#imports.has(target.artifact)),
      refold: (artifacts) => this.#refold(artifacts),
      onError,
    });
  }

  async load(): Promise<void> {
    const { store, home } = this.#ledger;
    this.#refold(groupByArtifact(await readAll(store, { verbs: STANDING_VERBS })));
    const open = await Promise.all(OPEN_THINGS.map((each) => readAll(store, { home, ...each })));
    await this.#engine.refresh(open.flat());
  }

  /** Resolves when every record that is on disk has been folded. */
  caughtUp(): Promise<void> {
    return this.#engine.refresh();
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  dispose(): void {
    this.#rosterWatch.dispose();
    this.#engine.dispose();
  }

  #refold(artifacts: Map<string, Interaction[]>): void {
    for (const [artifact, all] of artifacts) {
      const records = all.filter((record) => homeOf(record.actor) === this.#ledger.home);
      const agent = foldAll(agentFold, records) ?? importedAgent(all, this.#ledger.home);
      const scope = foldAll(scopeFold, records) ?? importedScope(all, this.#ledger.home);
      const turn = foldAll(turnFold, records);
      const approval = approvalOf(records);
      const question = foldAll(questionFold, records);
      const shell = foldAll(shellFold, records);
      const mail = foldAll(mailFold, records);
      const note = foldAll(noteFold, records);
      this.order = foldAll(orderFold, records) ?? this.order;
      if (agent) {
        this.agents.set(agent.identity.id, agent);
      }
      if (scope) {
        this.scopes.set(scope.scope, scope);
      }
      if (!agent && !scope) {
        this.#dropImport(all);
      }
      put(this.#imports, artifact, all.find(isImportedStanding));
      put(this.remembered, artifact, foldAll(rememberedFold, records));
      put(this.openTurns, artifact, turn?.end ? undefined : turn);
      put(this.openApprovals, artifact, approval?.settlement ? undefined : approval);
      put(this.openQuestions, artifact, question?.status === 'open' ? question : undefined);
      put(this.openShells, artifact, shell?.delivery === 'pending' ? shell : undefined);
      put(this.openMail, artifact, mail?.isDelivered ? undefined : mail);
      put(this.openNotes, artifact, note?.isDelivered ? undefined : note);
      put(this.pullRequests, artifact, foldAll(pullRequestFold, records));
    }
    this.#changed.emit(undefined);
  }

  /** What was listed as imported has turned out to be a member's. */
  #dropImport(records: Interaction[]): void {
    for (const record of records.filter(({ importedFirst }) => importedFirst)) {
      if (record.verb === 'agent.identity' && this.agents.get(record.patch.id)?.isImported) {
        this.agents.delete(record.patch.id);
      } else if (
        record.verb === 'scope.opened' &&
        record.target.artifact === `scope:${record.channel}`
      ) {
        this.scopes.delete(record.channel);
      }
    }
  }
}

function isImportedStanding({ verb, imported, synced, importedFirst }: Interaction): boolean {
  return STANDING_VERBS.includes(verb) && (synced ? importedFirst : imported) === true;
}

function put<Value>(map: Map<string, Value>, key: string, value: Value | undefined): void {
  if (value === undefined) {
    map.delete(key);
  } else {
    map.set(key, value);
  }
}
