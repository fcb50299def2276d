// usage: main.ts [--runs N]
import path from 'node:path';
import { runMain } from '../../scripts/support/run';
import { describeMachine, readOptions } from '../options';
import { bundleProbes, withWindow, type BenchWindow } from '../panel/window';
import { describe, median, repeat, type Figure } from '../report';
import { writeHistory } from './history';
import { TimelineTab } from './tab';

const SMALL = 100;
const LARGE = 100_000;
/** Each brings 50 rows. */
const SCROLLS = 100;
/** How much slower "as fast" may be, since one opening differs from the next by about as much. */
const TOLERANCE = 1.2;

runMain(async () => {
  const { runs } = readOptions({}, 7);

  await withWindow(async (window) => {
    await window.page.addInitScript(await bundleProbes(path.join(__dirname, 'probe.ts')));
    console.log(`\nMedians of ${runs}, with their range, on ${describeMachine()}\n`);
    for await (const figure of measure(window, runs)) {
      console.log(describe(figure));
    }
  });
});

async function* measure(window: BenchWindow, runs: number): AsyncGenerator<Figure> {
  const small = await openings(window, SMALL, runs);
  yield { name: '100 records: command to first rows', samples: small.times };
  yield { name: '100 records: DOM nodes', samples: small.nodes, unit: 'nodes' };

  const name = '100,000 records';
  const large = await openings(window, LARGE, runs);
  const limit = TOLERANCE * median(small.times);
  yield { name: `${name}: command to first rows`, samples: large.times, limit };
  yield { name: `${name}: DOM nodes`, samples: large.nodes, unit: 'nodes' };

  const tab = await TimelineTab.open(window);
  await repeat(5, () => tab.scrollBack());
  const heap = await tab.heapSize();
  yield { name: `${name}: 50 older rows`, samples: await repeat(SCROLLS, () => tab.scrollBack()) };
  const nodes = [await tab.countNodes()];
  yield { name: `${name}: DOM nodes, 5,000 rows on`, samples: nodes, unit: 'nodes', limit: 4000 };
  const growth = [(await tab.heapSize()) - heap];
  yield { name: `${name}: heap growth over those rows`, samples: growth, unit: 'MB' };

  const { firstProgress, whole } = await tab.searchInVain();
  yield { name: `${name}: a search without a match, first progress`, samples: [firstProgress] };
  yield { name: `${name}: a search without a match, all of it`, samples: [whole] };
}

/** Each in a new tab. The first is also the first use of the timeline's code in its window. */
async function openings(
  window: BenchWindow,
  count: number,
  runs: number,
): Promise<{ times: number[]; nodes: number[] }> {
  await window.openNewFolder((folder, home) => writeHistory(folder, home, count));
  const samples = await repeat(runs, async () => {
    const tab = await TimelineTab.open(window);
    const sample = { time: tab.openingMs, nodes: await tab.countNodes() };
    await tab.close();
    return sample;
  });
  return { times: samples.map(({ time }) => time), nodes: samples.map(({ nodes }) => nodes) };
}
