import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Hash } from '../ledger/record';
import type { Patch } from '../ledger/verbs';
import { realPath } from '../room/permissions/real-path';
import { preference } from '../room/team/preferences';
import type { WholeRoom } from '../room/whole-room';
import { keyOf } from './format/definitions';
import type { Journal, Story } from './journal';

/** A loop that fans out would otherwise grow with the power of its depth. */
const REPEATS_PER_ROUND = 5;
const MOST_SPANS = 50;
/** A file's time comes from a coarser clock. */
const CLOCK_SLACK_MS = 20;

/** What has led to a strand's change. */
export interface Cause extends Pick<Patch<'strand.queued'>, 'chain' | 'origin' | 'isOrdered'> {
  records: Hash[];
}

export const NO_CAUSE: Cause = { chain: [], records: [] };

/** Follows a change back to the run that made it, so that knots cannot trigger each other for ever. */
export class Causes {
  /** When the latest runs were under way, by the id of their entry. */
  readonly #spans = new Map<string, { from: number; to: number }>();
  /** How often a knot has come up again, by the entry with which the chain began. */
  readonly #repeats = new Map<string, number>();

  constructor(
    private readonly room: WholeRoom,
    private readonly journal: Journal,
  ) {}

  /** Answers with a function to call when the run is over. */
  noteRun(id: string): () => void {
    const span = { from: Date.now() - CLOCK_SLACK_MS, to: Infinity };
    this.#spans.set(id, span);
    [...this.#spans.keys()].slice(0, -MOST_SPANS).forEach((old) => this.#spans.delete(old));
    return () => (span.to = Date.now());
  }

  /** The ledger knows who changed a file that it tracks. For any other, the time must tell. */
  async of(strand: string): Promise<Cause> {
    const { files } = this.room;
    const file = realPath(strand);
    if (!(await files.checkouts.tracks(file))) {
      const time = await timeOfChange(file);
      const run = [...this.#spans].findLast(([, { from, to }]) => from <= time && time <= to);
      return run ? causeAfter(await this.journal.story(run[0])) : NO_CAUSE;
    }
    const edit = await files.use(async (open) => {
      const { records } = (await open(file)).history.lineage;
      return records.findLast(({ verb }) => verb !== 'workspace.written');
    });
    const scope = edit?.verb === 'workspace.edit' ? edit.patch.scope : undefined;
    const story = scope === undefined ? undefined : await this.journal.storyIn(scope);
    return { ...(story ? causeAfter(story) : NO_CAUSE), records: edit ? [edit.hash] : [] };
  }

  /** Counts a trigger of the knot. Answers with a message that names the cycle, if it must stop. */
  cycleAt(knot: string, { chain, origin }: Cause): string | undefined {
    const rounds = chain.filter((each) => each === knot).length;
    if (rounds === 0 || !origin) {
      return undefined;
    }
    const limit = preference(this.room, 'quipu.rig.loopLimit');
    const repeats = (this.#repeats.get(origin.id) ?? 0) + 1;
    this.#repeats.set(origin.id, repeats);
    if (rounds < limit && repeats <= limit * REPEATS_PER_ROUND) {
      return undefined;
    }
    const names = [...chain.slice(chain.lastIndexOf(knot)), knot].map((key) => key.split('/')[1]);
    return (
      `Stopped the cycle ${names.join(' → ')}, which began with ${origin.file}. ` +
      `The setting quipu.rig.loopLimit allows ${limit} rounds.`
    );
  }
}

/** The cause of what a run itself brings about. */
export function causeAfter({ id, queued, starts }: Story): Cause {
  if (!queued) {
    return NO_CAUSE;
  }
  const { loom, knot, file, chain, origin = { id, file }, isOrdered } = queued.patch;
  const records = [(starts.at(-1) ?? queued).hash];
  return { chain: [...chain, keyOf({ loom, id: knot })], origin, isOrdered, records };
}

/** For a file that is gone, that of the nearest folder that is not. */
async function timeOfChange(file: string): Promise<number> {
  const stats = await stat(file).catch(() => undefined);
  const parent = path.dirname(file);
  return stats?.ctimeMs ?? (parent === file ? Date.now() : timeOfChange(parent));
}
