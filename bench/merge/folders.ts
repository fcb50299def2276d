import { setTimeout as sleep } from 'node:timers/promises';
import { median, type Figure } from '../report';
import { BenchRoom } from './bench-room';
import { Project } from '../project';

const SMALL = 100;
const LARGE = 50_000;
const FILES_PER_FOLDER = 20;
const STARTS = 3;
const MEGABYTE = 1024 * 1024;
/** Lets the room finish what it does once its agent is ready, or after a turn. */
const PAUSE_MS = 200;

interface Costs {
  /** A room's first turn with a command, which waits until the folder is watched. */
  starts: number[];
  megabytes: number[];
  turns: number[];
}

export async function* measureFolders(runs: number): AsyncGenerator<Figure> {
  for (const hasGit of [true, false]) {
    const small = await costsOf(SMALL, hasGit, runs);
    const { starts, megabytes, turns } = await costsOf(LARGE, hasGit, runs);
    const name = `A turn with a command, 100 files ${hasGit ? 'with' : 'without'} git`;
    yield { name, samples: small.turns };
    yield { name: '  50,000 files', samples: turns, limit: 2 * median(small.turns) };
    yield { name: '  the first, which starts to watch them', samples: starts };
    yield { name: '  the memory that this keeps', samples: megabytes, unit: 'MB' };
  }
}

async function costsOf(fileCount: number, hasGit: boolean, runs: number): Promise<Costs> {
  const project = new Project();
  const costs: Costs = { starts: [], megabytes: [], turns: [] };
  let commandCount = 0;

  /** Changes another file each time without naming it, so that only the watcher can tell which. */
  async function runCommand(room: BenchRoom, scope: string): Promise<number> {
    const pattern = `${nameOf(commandCount++ % fileCount).slice(0, -1)}?`;
    const before = room.editCount;
    const time = await room.turn(scope, `run for file in ${pattern}; do echo more >> $file; done`);
    if (room.editCount === before) {
      throw new Error(`The change of ${pattern} was not recorded.`);
    }
    return time;
  }

  try {
    fill(project, fileCount);
    if (hasGit) {
      project.commit();
    }
    for (let start = 1; start <= STARTS; start++) {
      const room = await BenchRoom.open(project);
      try {
        const scope = await room.hire(`Ada${start}`);
        const before = await memoryInUse();
        costs.starts.push(await runCommand(room, scope));
        costs.megabytes.push((await memoryInUse()) - before);
        while (start === STARTS && costs.turns.length < runs) {
          costs.turns.push(await runCommand(room, scope));
        }
      } finally {
        await room.close();
      }
    }
    return costs;
  } finally {
    project.remove();
  }
}

/** With files of about 1 KB. */
function fill(project: Project, fileCount: number): void {
  for (let index = 0; index < fileCount; index++) {
    project.write(nameOf(index), `export const value = compute(${index});\n`.repeat(30));
  }
}

function nameOf(index: number): string {
  const folder = Math.floor(index / FILES_PER_FOLDER);
  return `package${Math.floor(folder / 50)}/part${folder}/file${index}.ts`;
}

async function memoryInUse(): Promise<number> {
  // The memory of a buffer is given back some time after it is collected.
  for (let round = 0; round < 3; round++) {
    await sleep(PAUSE_MS);
    globalThis.gc?.();
  }
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / MEGABYTE;
}
