import { Emitter, type Disposable } from '../../common/emitter';
import { FoldEngine } from '../../ledger/fold-engine';
import { groupByArtifact } from '../../ledger/folds/fold';
import { openTalkOf, type OpenTalk } from '../../ledger/folds/talk';
import type { Ledger } from '../../ledger/ledger';
import { readAll } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import { partiesOf, TALK_VERBS } from '../../ledger/talk-patches';
import { idFrom } from '../ids';

/** The requests to talk that this home has sent or is to answer, for as long as they are open. */
export class Talks implements Disposable {
  /** By artifact. */
  readonly open = new Map<string, OpenTalk>();
  readonly #ledger: Ledger;
  readonly #engine: FoldEngine;
  readonly #changed = new Emitter<undefined>();

  constructor(ledger: Ledger, onError: (error: unknown) => void) {
    this.#ledger = ledger;
    this.#engine = new FoldEngine(ledger, {
      follows: (record) => TALK_VERBS.includes(record.verb) && this.#concernsUs(record),
      refold: (artifacts) => this.#refold(artifacts),
      reload: () => this.#read(),
      onError,
    });
  }

  load(): Promise<void> {
    return this.#engine.load(() => this.#read());
  }

  /** Resolves when every record that is on disk has been folded. */
  caughtUp(): Promise<void> {
    return this.#engine.refresh();
  }

  onDidChange(listener: () => void): Disposable {
    return this.#changed.on(listener);
  }

  dispose(): void {
    this.#engine.dispose();
  }

  #concernsUs({ target }: Interaction): boolean {
    const { home, members } = this.#ledger;
    const parties = partiesOf(target.artifact);
    return (
      parties !== undefined &&
      parties.founding === members.membership?.roster.founding &&
      (parties.sender === home) !== (parties.host === home)
    );
  }

  async #read(): Promise<void> {
    const { store, members } = this.#ledger;
    const records = members.membership ? await readAll(store, { verbs: TALK_VERBS }) : [];
    this.open.clear();
    this.#refold(groupByArtifact(records.filter((record) => this.#concernsUs(record))));
  }

  #refold(artifacts: Map<string, Interaction[]>): void {
    for (const [artifact, records] of artifacts) {
      const talk = openTalkOf(records);
      if (talk && this.#isOpenHere(talk)) {
        this.open.set(artifact, talk);
      } else {
        this.open.delete(artifact);
      }
    }
    this.#changed.emit(undefined);
  }

  /** One that came by an import, and not from the shared room, asks for nothing. */
  #isOpenHere({ host, request, refusal }: OpenTalk): boolean {
    return host === this.#ledger.home
      ? request.synced === true && refusal === undefined
      : !request.imported;
  }
}

/** The turn that a request opens. It has only the one, however often it is looked at. */
export function turnOfTalk(artifact: string, host: string): string {
  return `turn:${idFrom(host, artifact)}`;
}
