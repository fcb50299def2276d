import { isDeepStrictEqual } from 'node:util';
import { Emitter, type Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { FoldEngine } from '../../ledger/fold-engine';
import { groupByArtifact } from '../../ledger/folds/fold';
import { actorForFolds } from '../../ledger/folds/imported-actor';
import type { Ledger } from '../../ledger/ledger';
import { readAll } from '../../ledger/reader';
import { understand, type Entry, type Interaction } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';
import { describePeers } from './describe';
import { OPEN_THINGS, PeerFolds, STANDING_VERBS } from './peer-folds';
import { Talks } from './talks';
import type { PeerViews } from './views';

/** A catch-up brings batches faster than anyone reads, and each view goes to every window. */
const PACE_MS = 100;

const OPENERS = new Set(OPEN_THINGS.flatMap(({ verbs }) => verbs));
/** An approval is made of its call too, which may arrive after the request. */
const AMENDERS = new Set<Verb>(['message.edited', 'tool.requested']);
const CLOSERS = new Set(OPEN_THINGS.flatMap(({ unless }) => unless));

/**
 * What the other members of a shared room have, for showing. It is kept apart from `RoomState`, so
 * that nothing which starts, mails or asks can come upon it.
 */
export class Peers implements Disposable {
  readonly talks: Talks;
  folds: PeerFolds;
  readonly #ledger: Ledger;
  readonly #engine: FoldEngine;
  readonly #changed = new Emitter<undefined>();
  readonly #subscriptions: Disposable[];
  /** The artifacts that have been opened, and are not known to be closed. */
  readonly #unclosed = new Set<string>();
  #views: PeerViews | undefined;
  #announced: PeerViews = {};
  #pause: NodeJS.Timeout | undefined;

  constructor(ledger: Ledger, log: Log) {
    const onError = (error: unknown): void =>
      log.warn(`Cannot read the members’ conversations: ${messageOf(error)}`);
    this.#ledger = ledger;
    this.folds = new PeerFolds(ledger.home);
    this.talks = new Talks(ledger, onError);
    this.#engine = new FoldEngine(ledger, {
      follows: (record) => this.#follows(record),
      refold: (artifacts) => this.#refold(artifacts),
      reload: () => this.#read(),
      onError,
    });
    this.#subscriptions = [
      this.talks.onDidChange(() => this.#onChange()),
      ledger.onDidImport((records) => void this.#onArrival(records).catch(onError)),
      ledger.erasures.onDidErase((entries) => void this.#onErased(entries).catch(onError)),
    ];
  }

  get views(): PeerViews {
    return (this.#views ??= describePeers(this.#ledger, this.folds, this.talks.open.values()));
  }

  async load(): Promise<void> {
    await Promise.all([this.#engine.load(() => this.#read()), this.talks.load()]);
  }

  /** Resolves when every record that is on disk has been folded. */
  async caughtUp(): Promise<void> {
    await Promise.all([this.#engine.refresh(), this.talks.caughtUp()]);
  }

  /** Fires when `views` differs, at most ten times a second. */
  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  dispose(): void {
    this.#subscriptions.forEach((subscription) => subscription.dispose());
    this.#engine.dispose();
    this.talks.dispose();
    clearTimeout(this.#pause);
  }

  #follows(record: Interaction): boolean {
    const { verb, target } = record;
    const isActivity = CLOSERS.has(verb) || AMENDERS.has(verb) || OPENERS.has(verb);
    return (
      this.folds.isOfMember(record) &&
      (STANDING_VERBS.includes(verb) || (isActivity && this.#unclosed.has(target.artifact)))
    );
  }

  /** Most of a catch-up is history: what opens and closes in one batch is not even read. */
  async #onArrival(records: Interaction[]): Promise<void> {
    const closed = groupByArtifact(records.filter(({ verb }) => CLOSERS.has(verb)));
    const opened = records.filter(
      (record) =>
        OPENERS.has(record.verb) &&
        this.folds.isOfMember(record) &&
        !closed.has(record.target.artifact),
    );
    if (opened.length > 0) {
      opened.forEach(({ target }) => this.#unclosed.add(target.artifact));
      await this.#engine.refresh(opened);
    }
  }

  /** An ending that has come without its patch is not folded, but a query still goes by its verb. */
  async #onErased(entries: Entry[]): Promise<void> {
    const isLostEnding = (entry: Entry): boolean =>
      CLOSERS.has(entry.verb as Verb) &&
      this.#unclosed.has(entry.target.artifact) &&
      !understand(entry);
    if (entries.some(isLostEnding)) {
      await this.#engine.load(() => this.#read());
    }
  }

  async #read(): Promise<void> {
    const { store, members, home: here } = this.#ledger;
    const folds = new PeerFolds(here);
    if (members.membership) {
      const homes = [...(members.roster?.members.keys() ?? [])].map((actor) =>
        actorForFolds({ actor, imported: true }),
      );
      const open = await Promise.all(
        homes.flatMap((home) => OPEN_THINGS.map((each) => readAll(store, { home, ...each }))),
      );
      const artifacts = [...groupByArtifact(open.flat()).keys()];
      artifacts.forEach((artifact) => this.#unclosed.add(artifact));
      const records = await Promise.all([
        readAll(store, { verbs: STANDING_VERBS }),
        artifacts.length > 0 ? readAll(store, { artifacts }) : [],
      ]);
      groupByArtifact(records.flat()).forEach((own, artifact) => folds.refold(artifact, own));
    }
    this.folds = folds;
    this.#onChange();
  }

  #refold(artifacts: Map<string, Interaction[]>): void {
    for (const [artifact, records] of artifacts) {
      this.folds.refold(artifact, records);
      if (!this.folds.open.has(artifact) && records.some(({ verb }) => CLOSERS.has(verb))) {
        this.#unclosed.delete(artifact);
      }
    }
    this.#onChange();
  }

  #onChange(): void {
    this.#views = undefined;
    if (!this.#pause) {
      this.#announce();
    }
  }

  #announce(): void {
    this.#pause = undefined;
    if (!isDeepStrictEqual(this.views, this.#announced)) {
      this.#announced = this.views;
      this.#pause = setTimeout(() => this.#announce(), PACE_MS).unref();
      this.#changed.emit(undefined);
    }
  }
}
