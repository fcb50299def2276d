import { median, type Figure } from '../report';
import { BenchRoom } from './bench-room';
import { Project } from '../project';
import { Source } from './source';

const GOAL_MS = 20;
const EARLIER_EDITS = 2000;
const EDITS_PER_TURN = 50;
const WARM_UP_RUNS = 10;
const REOPENINGS = 5;

/** A room with two agents. */
interface Shop {
  room: BenchRoom;
  ada: string;
  bo: string;
}

/** Makes one edit, and answers with the time of its turn. */
type Workload = (shop: Shop, source: Source) => Promise<number>;

const WORKLOADS: Record<string, Workload> = {
  'A replaced line': replaceLine,
  'A stale whole write, merged and written back': writeStale,
};

/** Each figure is a turn with an edit, less a turn with the same edit of an ignored file. */
export async function* measureEdits(runs: number): AsyncGenerator<Figure> {
  const project = new Project();
  const [warm, young, old] = [new Source('warm.ts'), new Source('new.ts'), new Source('old.ts')];
  const ignored = new Source('ignored.ts');
  [warm, young, old, ignored].forEach(({ name, text }) => project.write(name, text));
  project.write('.gitignore', `${ignored.name}\n`);
  project.commit();
  let shop = await openShop(project, 0);

  async function added(workload: Workload, source: Source, count: number): Promise<number[]> {
    const samples = [];
    for (let run = 0; run < count; run++) {
      // Nothing merges an ignored file, so a stale write leaves it without a line.
      project.write(ignored.name, ignored.text);
      const without = await workload(shop, ignored);
      samples.push((await workload(shop, source)) - without);
      if (project.read(source.name) !== source.text) {
        throw new Error(`${source.name} does not hold every edit.`);
      }
    }
    return samples;
  }

  try {
    await age(shop, old);
    for (const [name, workload] of Object.entries(WORKLOADS)) {
      await added(workload, warm, WARM_UP_RUNS);
      const samples = await added(workload, young, runs);
      yield { name, samples, limit: GOAL_MS };
      const later = await added(workload, old, runs);
      yield { name: '  after 2,000 earlier edits', samples: later, limit: 2 * median(samples) };
    }

    const cold = new Map<Source, number[]>([young, old].map((source) => [source, []]));
    for (let opening = 1; opening <= REOPENINGS; opening++) {
      await shop.room.close();
      shop = await openShop(project, opening);
      await added(replaceLine, warm, 1);
      for (const [source, samples] of cold) {
        samples.push(...(await added(replaceLine, source, 1)));
      }
    }
    yield { name: 'The first edit of a file in a reopened room', samples: cold.get(young) ?? [] };
    yield { name: '  after 2,000 earlier edits', samples: cold.get(old) ?? [] };
  } finally {
    await shop.room.close();
    project.remove();
  }
}

async function openShop(project: Project, opening: number): Promise<Shop> {
  const room = await BenchRoom.open(project);
  return { room, ada: await room.hire(`Ada${opening}`), bo: await room.hire(`Bo${opening}`) };
}

/** The two agents take turns. */
async function age({ room, ada, bo }: Shop, source: Source): Promise<void> {
  for (let turn = 0; turn < EARLIER_EDITS / EDITS_PER_TURN; turn++) {
    const steps = Array.from({ length: EDITS_PER_TURN }, () => source.replace());
    await room.turn(turn % 2 === 0 ? ada : bo, ...steps);
  }
}

function replaceLine({ room, ada }: Shop, source: Source): Promise<number> {
  return room.turn(ada, source.replace());
}

async function writeStale({ room, ada, bo }: Shop, source: Source): Promise<number> {
  await room.turn(ada, `read ${source.name}`);
  const copy = [...source.lines];
  await room.turn(bo, source.replace());
  return room.turn(ada, source.writeFrom(copy));
}
