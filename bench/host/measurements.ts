import { stat } from 'node:fs/promises';
import { VSIX } from '../../scripts/support/paths';
import { HostProbe } from '../../test/support/editor/host-probe/probe';
import type { Stall } from '../../test/support/editor/host-probe/stalls';
import { saveProfile } from '../options';
import { Team } from '../panel/team';
import { settle, type BenchWindow } from '../panel/window';
import { repeat, type Figure } from '../report';

const ACTIVATION_MS = 75;
const STALL_MS = 50;
const VSIX_KB = 5000;
/** For each run. */
const STREAM_SECONDS = 10;

type Measurement = (
  window: BenchWindow,
  options: { runs: number; isProfiling: boolean },
) => AsyncGenerator<Figure>;

export const MEASUREMENTS: Record<string, Measurement> = {
  async *size() {
    const { size } = await stat(VSIX);
    yield { name: 'VSIX', samples: [size / 1000], unit: 'kB', limit: VSIX_KB };
  },

  async *activation(window, { runs }) {
    const folders = {
      'A new folder': () => window.openNewFolder(() => Promise.resolve()),
      'A folder with a room': () => window.openFolderWith([{ name: 'Agent', type: 'load' }]),
    };
    for (const [name, open] of Object.entries(folders)) {
      const starts = await repeat(runs, async () => {
        await open();
        const activation = await reportedActivation(window);
        await settle();
        return { activation, stall: await (await HostProbe.of(window.folder)).ask('longestStall') };
      });
      const samples = starts.map(({ activation }) => activation);
      yield { name: `${name}: activation`, samples, limit: ACTIVATION_MS };
      yield* stallFigures(
        `${name}, as its window starts`,
        starts.map(({ stall }) => stall),
      );
    }
  },

  // Last, because its agents stream on until the window closes.
  async *stall(window, { runs, isProfiling }) {
    const team = await Team.open(window);
    const probe = await HostProbe.of(window.folder);
    if (isProfiling) {
      await probe.ask('startProfile');
    }
    await probe.ask('longestStall');
    await team.stream(120 + runs * STREAM_SECONDS);
    yield* stallFigures(
      'Ten agents begin their turns',
      [await probe.ask('longestStall')],
      STALL_MS,
    );

    const stalls = await repeat(runs, async () => {
      await settle(STREAM_SECONDS * 1000);
      return probe.ask('longestStall');
    });
    await team.checkStreaming();
    if (isProfiling) {
      await saveProfile('stall', await probe.ask('endProfile'));
    }
    yield* stallFigures('Ten agents at 50 chunks/s each', stalls, STALL_MS);
  },
};

/** VS Code's own figure, which is the loading of the code plus `activate`. */
async function reportedActivation(window: BenchWindow): Promise<number> {
  await window.command('Developer: Show Running Extensions');
  const text = await window.page
    .locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Quipu' })
    .locator('.activation-time', { hasText: /\dms/ })
    .innerText();
  return Number(/(\d+)ms/.exec(text)?.[1]);
}

function stallFigures(name: string, stalls: Stall[], limit?: number): Figure[] {
  return [
    { name: `${name}: longest stall`, samples: stalls.map(({ ms }) => ms), limit },
    { name: `${name}: longest work`, samples: stalls.map(({ busyMs }) => busyMs) },
  ];
}
