import { groupByArtifact } from '../ledger/folds/fold';
import type { Author, Ledger, Receipt, Statement } from '../ledger/ledger';
import { readAll } from '../ledger/reader';
import { ROOM_CHANNEL, type Hash, type Interaction } from '../ledger/record';
import { QUIPU } from '../room/authors';
import type { RunView } from '../room/rig/views';

/** What the ledger says of one entry of the queue. */
export interface Story {
  id: string;
  queued?: Interaction<'strand.queued'>;
  /** More than one after a crash. */
  starts: Interaction<'run.started'>[];
  ended?: Interaction<'run.ended'>;
  committed?: Interaction<'run.committed'>;
}

/** The records of a rig's entries and runs. Only this home's count. */
export class Journal {
  constructor(private readonly ledger: Ledger) {}

  note(id: string, statement: Statement, causes: Hash[], author: Author = QUIPU): Receipt {
    const artifact = `strand:${id}`;
    return this.ledger.append({ ...statement, author, channel: ROOM_CHANNEL, artifact, causes });
  }

  async story(id: string): Promise<Story> {
    const { store, home } = this.ledger;
    await this.ledger.flush();
    return storyOf(id, await readAll(store, { home, artifacts: [`strand:${id}`] }));
  }

  async stories(ids: string[]): Promise<Story[]> {
    const { store, home } = this.ledger;
    const artifacts = ids.map((id) => `strand:${id}`);
    const records = groupByArtifact(
      ids.length > 0 ? await readAll(store, { home, artifacts }) : [],
    );
    return ids.map((id) => storyOf(id, records.get(`strand:${id}`) ?? []));
  }

  /** Of the entries that these records are about, each once. */
  storiesOf(records: Pick<Interaction, 'target'>[]): Promise<Story[]> {
    return this.stories([...new Set(records.map(({ target }) => idOf(target.artifact)))]);
  }

  /** Of the run that a conversation belongs to, if it belongs to one. */
  async storyIn(scope: string): Promise<Story | undefined> {
    const { store, home } = this.ledger;
    const [opened] = await store.query({ home, artifacts: [`scope:${scope}`], limit: 1 });
    const causes = await store.get(opened?.caused_by ?? []);
    const queued = causes.find(({ verb }) => verb === 'strand.queued');
    return queued && this.story(idOf(queued.target.artifact));
  }

  /** Newest first. */
  async latestRuns(rig: string, limit: number): Promise<RunView[]> {
    const { store, home } = this.ledger;
    const ends = await store.query({ home, verbs: ['run.ended'], newestFirst: true, limit });
    return (await this.storiesOf(ends))
      .flatMap((story) => runOf(story) ?? [])
      .filter((run) => run.rig === rig && run.outcome !== 'replaced');
  }
}

export function runOf({ id, ended, committed }: Story): RunView | undefined {
  if (!ended) {
    return undefined;
  }
  const { rig, loom, knot, file, kind, outcome, detail, scope } = ended.patch;
  const task = { rig, loom, knot, file, kind };
  return { id, time: ended.time, ...task, outcome, detail, scope, committed: committed?.patch };
}

function storyOf(id: string, records: Interaction[]): Story {
  return {
    id,
    queued: records.find((record) => record.verb === 'strand.queued'),
    starts: records.filter((record) => record.verb === 'run.started'),
    ended: records.find((record) => record.verb === 'run.ended'),
    committed: records.find((record) => record.verb === 'run.committed'),
  };
}

function idOf(artifact: string): string {
  return artifact.replace(/^strand:/, '');
}
