import { Emitter, type Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import type { Log } from '../common/log';
import { FoldEngine } from '../ledger/fold-engine';
import { homeOf } from '../ledger/folds/actor';
import { approvalOf } from '../ledger/folds/approval';
import { foldAll } from '../ledger/folds/fold';
import { noteFold, type OpenNote } from '../ledger/folds/inbox';
import { mailFold, type Mail } from '../ledger/folds/mail';
import type { RememberedRule } from '../ledger/folds/permissions';
import { pullRequestFold, type PullRequest } from '../ledger/folds/pull-request';
import { questionFold } from '../ledger/folds/question';
import type { AgentProfile, ScopeState } from '../ledger/folds/roster';
import type { Approval, QuestionRow, ShellRow } from '../ledger/folds/rows';
import { shellFold } from '../ledger/folds/shell';
import { turnFold, type TurnState } from '../ledger/folds/turn';
import type { Ledger } from '../ledger/ledger';
import type { Interaction } from '../ledger/record';
import type { Verb } from '../ledger/verbs';
import { STANDING_VERBS, standingOf, type Standing } from './opening/standings';
import { OPEN_THINGS } from './opening/unclosed';

const FOLLOWED = new Set<Verb>([
  ...STANDING_VERBS,
  ...OPEN_THINGS.flatMap(({ verbs, unless }) => [...verbs, ...unless]),
  'message.edited',
  'shell.ended',
  'mail.released',
]);

/**
 * The folds that the room keeps in memory: who is here, its rules, and what is still open. What has
 * ended is dropped, so this grows only with the conversations. Only this home's records count,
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
  /** The artifacts of imported agents and conversations. Once synced, the roster says whose they are. */
  readonly #imports = new Set<string>();

  constructor(ledger: Ledger, log: Log) {
    const onError = (error: unknown): void =>
      log.warn(`Cannot read the ledger: ${messageOf(error)}`);
    this.#ledger = ledger;
    this.#rosterWatch = ledger.members.onDidChange(
      () => void this.#engine.refreshArtifacts([...this.#imports]).catch(onError),
    );
    this.#engine = new FoldEngine(ledger, {
      // What is only synced is a member's, and `Peers` has it.
      follows: ({ verb, synced, target }) =>
        FOLLOWED.has(verb) && (!synced || this.#imports.has(target.artifact)),
      refold: (artifacts) => this.#refold(artifacts),
      onError,
    });
  }

  /** `unclosed` are the artifacts of the `OPEN_THINGS`. */
  load(standings: Standing[], unclosed: string[]): Promise<void> {
    standings.forEach((standing) => this.#take(standing));
    return this.#engine.refreshArtifacts(unclosed);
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
      const standing = standingOf(artifact, all, this.#ledger.home);
      const turn = foldAll(turnFold, records);
      const approval = approvalOf(records);
      const question = foldAll(questionFold, records);
      const shell = foldAll(shellFold, records);
      const mail = foldAll(mailFold, records);
      const note = foldAll(noteFold, records);
      this.#take(standing);
      if (!standing.agent && !standing.scope) {
        this.#dropImport(all);
      }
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

  #take({ artifact, agent, scope, order, rule, hasImport }: Standing): void {
    this.order = order ?? this.order;
    if (agent) {
      this.agents.set(agent.identity.id, agent);
    }
    if (scope) {
      this.scopes.set(scope.scope, scope);
    }
    if (hasImport) {
      this.#imports.add(artifact);
    } else {
      this.#imports.delete(artifact);
    }
    put(this.remembered, artifact, rule);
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

function put<Value>(map: Map<string, Value>, key: string, value: Value | undefined): void {
  if (value === undefined) {
    map.delete(key);
  } else {
    map.set(key, value);
  }
}
