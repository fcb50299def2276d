import { mkdirSync } from 'node:fs';
import { Project } from '../project';
import { median, type Figure } from '../report';
import { keptRoom } from './kept-room';
import type { Visit } from './visit';
import { visit, Visitor } from './visitor';

const OPEN_MS = 300;
const GROWTH_PERCENT = 150;
const MEMORY_MB = 150;
const WHY_MS = 50;
const SEARCH_MS = 300;
const WHYS_PER_VISIT = 40;

/** Measures rooms of several sizes, and the largest against the one with a tenth of its records. */
export class Rooms {
  readonly #openingMs = new Map<number, number>();
  #emptyMb: number | undefined;

  async *measure(size: number, runs: number): AsyncGenerator<Figure> {
    const room = await keptRoom(size);
    const { records, conversations, files } = room.past;
    const counts = [records, conversations, files].map((each) => each.toLocaleString('en'));
    console.log(`\n${counts[0]} records, ${counts[1]} conversations, ${counts[2]} files`);
    const visitor = new Visitor(room);
    try {
      yield* this.#open(visitor, size, runs);
      yield* this.#use(visitor, runs);
      yield* changeAndCrash(visitor, runs);
    } finally {
      visitor.remove();
    }
  }

  *#open(visitor: Visitor, size: number, runs: number): Generator<Figure> {
    const uncached = times(runs, () => {
      visitor.deleteCache();
      return visitor.visit().openMs;
    });
    const samples = times(runs, () => visitor.visit().openMs);
    yield { name: 'Open, and show the latest conversation', samples, limit: OPEN_MS };

    this.#openingMs.set(size, median(samples));
    const smaller = size > 100_000 ? this.#openingMs.get(size / 10) : undefined;
    if (smaller !== undefined) {
      yield {
        name: '  against a tenth of the records',
        samples: samples.map((ms) => (100 * ms) / smaller),
        unit: '%',
        limit: GROWTH_PERCENT,
      };
    }
    yield { name: '  with the cache of folds deleted', samples: uncached };
  }

  async *#use(visitor: Visitor, runs: number): AsyncGenerator<Figure> {
    const emptyMb = (this.#emptyMb ??= median(times(runs, () => visitEmptyRoom().mb)));
    const sought = {
      'a common word': 'invoice',
      'a file’s name': 'module7.ts',
      'words of the first message only': await visitor.oldestTicket(),
      'a word that is nowhere': 'marmalade',
    };
    const all: Visit[] = [];
    while (all.length < runs) {
      const hashes = await visitor.randomRecords(WHYS_PER_VISIT);
      all.push(visitor.visit({ hashes, texts: Object.values(sought) }));
    }

    const memory = all.map(({ mb }) => mb - emptyMb);
    yield { name: 'Memory above an empty room', samples: memory, unit: 'MB', limit: MEMORY_MB };
    const whys = all.map(({ whyMs }) => whyMs);
    yield { name: 'Why, on a random record', samples: whys.flat(), limit: WHY_MS };
    const slowest = whys.map((each) => Math.max(...each));
    yield { name: `  the slowest of ${WHYS_PER_VISIT}`, samples: slowest, limit: WHY_MS };
    const hashes = await visitor.busiestEdits();
    const edits = times(runs, () => visitor.visit({ hashes }));
    const chains = edits.map(({ whyMs }) => Math.max(...whyMs));
    yield {
      name: '  on an edit of the busiest file, as the first',
      samples: chains,
      limit: WHY_MS,
    };
    const marks = edits.map(({ fatesMs }) => Math.max(...fatesMs));
    yield { name: '  and its marks, which follow when the file is folded', samples: marks };

    for (const [index, what] of Object.keys(sought).entries()) {
      const inRows = all.map((each) => each.conversationSearchMs[index] ?? NaN);
      yield { name: `Search conversations for ${what}`, samples: inRows, limit: SEARCH_MS };
      const inRecords = all.map((each) => each.timelineSearchMs[index] ?? NaN);
      yield { name: `Search the timeline for ${what}`, samples: inRecords, limit: SEARCH_MS };
    }
  }
}

function* changeAndCrash(visitor: Visitor, runs: number): Generator<Figure> {
  const turns = times(runs, () => visitor.visit({ steps: ['say Hello.'] }).turnMs ?? NaN);
  yield { name: 'The first turn after opening, with its agent’s start', samples: turns };
  const recoveries = times(runs, () => {
    visitor.visit({ steps: ['say Hello.', 'wait'] });
    return visitor.visit().openMs;
  });
  yield { name: 'Open and show, after a kill in a turn', samples: recoveries, limit: OPEN_MS };
}

function visitEmptyRoom(): Visit {
  const project = new Project();
  const { folder, home, dist } = project.options;
  try {
    mkdirSync(folder);
    return visit({ folder, home, dist });
  } finally {
    project.remove();
  }
}

function times<Sample>(runs: number, measure: () => Sample): Sample[] {
  return Array.from({ length: runs }, measure);
}
