import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Project } from '../project';
import { median, type Figure } from '../report';
import { BenchRig, TIE_OFF } from './bench-rig';

/** With these, the usual 20 runs give 10,000 strands and 1,000 saves. */
const WATCHED_PER_RUN = 500;
const SAVED_PER_RUN = 50;
const FILES_PER_FOLDER = 20;

const DEBOUNCE_MS = 100;
const PROMPT_GOAL_MS = 150;
/** One percent of a core. */
const IDLE_GOAL_MS_PER_SECOND = 10;
/** Longer than the rig waits between two writes of its state. */
const IDLE_WINDOW_MS = 5000;
const IDLE_WINDOWS = 3;
const LARGE_TIE_OFF_MB = 10;
const MEGABYTE = 1024 * 1024;
/** What still counts as no growth, on a machine whose medians vary. */
const NOISE = 1.25;

export async function* measureSave(runs: number): AsyncGenerator<Figure> {
  const project = new Project();
  const rig = await BenchRig.start(project, { isVersioned: true });
  try {
    const [delays, starts]: [number[], number[]] = [[], []];
    for (let run = 0; run <= runs; run++) {
      const savedAt = Date.now();
      await rig.save('menu.md');
      const reply = project.read(TIE_OFF).split('\n').at(-1) ?? '';
      const [promptedAt = NaN, startMs = NaN] = reply.split(' ').map(Number);
      delays.push(promptedAt - savedAt - DEBOUNCE_MS - startMs);
      starts.push(startMs);
    }
    const name = 'Save to prompt, beyond the debounce and the agent’s start';
    yield { name, samples: delays.slice(1), limit: PROMPT_GOAL_MS };
    yield { name: '  the first in a room', samples: delays.slice(0, 1) };
    yield { name: '  the agent’s start', samples: starts };
  } finally {
    await rig.remove();
  }
}

export async function* measureIdle(runs: number): AsyncGenerator<Figure> {
  const project = new Project();
  const count = runs * WATCHED_PER_RUN;
  writeStrands(project, count);
  const rig = await BenchRig.start(project, { isVersioned: true });
  try {
    // This shows that they are watched, and starts the room's own watch of the folder too.
    await rig.save(nameOf(count - 1));
    await sleep(IDLE_WINDOW_MS);
    const samples = [];
    while (samples.length < IDLE_WINDOWS) {
      const before = process.cpuUsage();
      await sleep(IDLE_WINDOW_MS);
      const { user, system } = process.cpuUsage(before);
      samples.push((user + system) / IDLE_WINDOW_MS);
    }
    const name = `Idle CPU with ${count.toLocaleString('en')} strands watched (10 ms/s is 1%)`;
    yield { name, samples, unit: 'ms/s', limit: IDLE_GOAL_MS_PER_SECOND };
  } finally {
    await rig.remove();
  }
}

export async function* measureBurst(runs: number): AsyncGenerator<Figure> {
  const project = new Project();
  const count = runs * SAVED_PER_RUN;
  const rig = await BenchRig.start(project, { isVersioned: false });
  try {
    const files = writeStrands(project, count);
    const held = await rig.until(({ held }) => held?.isGrowing === false && held);
    await rig.room.run({ type: 'answerHeld', count: held.count, isAccepted: true });
    await rig.until(({ isIdle }) => isIdle && rig.runs.length > 0);

    const done = new Set(rig.runs.flatMap((run) => (run.outcome === 'completed' ? run.file : [])));
    const missing = files.filter((file) => !done.has(file)).length;
    const name = `Runs for ${count.toLocaleString('en')} files saved at once and confirmed`;
    yield { name, samples: [rig.runs.length], unit: 'runs' };
    const wrong = [missing + rig.runs.length - done.size];
    yield { name: '  missing, failed or repeated', samples: wrong, unit: 'runs', limit: 0 };

    const ends = rig.runs.map(({ endedAt }) => endedAt);
    const times = ends.slice(1).map((end, index) => end - (ends[index] ?? NaN));
    const [early, late] = [times.slice(0, count / 10), times.slice(-count / 10)];
    yield { name: '  a run of the first tenth', samples: early };
    yield { name: '  a run of the last tenth', samples: late, limit: NOISE * median(early) };
  } finally {
    await rig.remove();
  }
}

export async function* measureTieOff(runs: number): AsyncGenerator<Figure> {
  for (const isVersioned of [false, true]) {
    const small = await runTimes(runs, 0, isVersioned);
    const name = `A run ${isVersioned ? 'with' : 'without'} its commit, on a new tie-off`;
    yield { name, samples: small };
    const samples = await runTimes(runs, LARGE_TIE_OFF_MB * MEGABYTE, isVersioned);
    yield { name: `  on one of ${LARGE_TIE_OFF_MB} MB`, samples, limit: NOISE * median(small) };
  }
}

async function runTimes(
  runs: number,
  tieOffBytes: number,
  isVersioned: boolean,
): Promise<number[]> {
  const project = new Project();
  project.write(TIE_OFF, sections(tieOffBytes));
  const rig = await BenchRig.start(project, { isVersioned });
  try {
    while (rig.runs.length <= runs) {
      await rig.save('menu.md');
    }
    return rig.runs.slice(1).map(({ startedAt, endedAt }) => endedAt - startedAt);
  } finally {
    await rig.remove();
  }
}

/** Their random digits compress about as well as prose. */
function sections(bytes: number): string {
  const section = (): string =>
    '## check triggered by Modified /menu.md\nTimestamp: 2026-01-01T00:00:00+00:00\n---\n' +
    randomBytes(400).toString('hex').replace(/.{80}/g, '$&\n');
  return Array.from({ length: bytes / section().length }, section).join('\n---\n');
}

function writeStrands(project: Project, count: number): string[] {
  const names = Array.from({ length: count }, (_, index) => `strands/${nameOf(index)}`);
  names.forEach((name) => project.write(name, `${name}\n`));
  return names.map((name) => project.file(name));
}

function nameOf(index: number): string {
  return `${Math.floor(index / FILES_PER_FOLDER)}/${index}.md`;
}
