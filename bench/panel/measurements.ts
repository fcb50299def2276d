import { Chat } from './chat';
import { median, type Figure } from './report';
import type { BenchWindow } from './window';

export type Measurement = (window: BenchWindow, runs: number) => AsyncGenerator<Figure>;

export const MEASUREMENTS: Record<string, Measurement> = {
  async *flood(window, runs) {
    const name = '5,000 chunks at 1,000/s';
    const chat = await Chat.bare(window);
    const bare = await repeat(runs, async () => (await chat.turn('flood', 5000)).lastToVisible);
    yield { name: `${name}: last chunk to visible, bare webview`, samples: bare };

    const turns = await repeat(runs, async () => (await Chat.quipu(window)).turn('flood', 5000));
    const samples = turns.map(({ lastToVisible }) => lastToVisible);
    yield { name: `${name}: last chunk to visible`, samples, limit: 3 * median(bare) };
    yield { name: `${name}: longest task`, samples: turns.map((t) => t.longestTask), limit: 100 };
  },

  async *tools(window, runs) {
    const turns = await repeat(runs, async () => (await Chat.quipu(window)).turn('tools', 500));
    const samples = turns.map(({ lastToVisible }) => lastToVisible);
    yield { name: '500 tool calls: last update to visible', samples, limit: 250 };
  },

  async *enter(window, runs) {
    const name = 'Enter to first reply paint';
    const firstPaints = (chat: Chat): Promise<number[]> =>
      repeat(runs, async () => (await chat.turn('hello')).firstPaint ?? NaN);
    yield { name: `${name}, bare webview`, samples: await firstPaints(await Chat.bare(window)) };
    yield { name, samples: await firstPaints(await Chat.quipu(window)), limit: 50 };
  },

  async *history(window, runs) {
    const empty = await Chat.quipu(window);
    const emptyKeys = await repeat(runs, () => empty.keyToPaint());
    yield { name: 'Empty conversation: key to paint', samples: emptyKeys };

    for (const count of [2000, 20_000]) {
      const name = `${count.toLocaleString('en')} messages`;
      const chat = await Chat.quipu(window);
      await chat.turn('history', count);
      const nodes = await chat.countNodes();
      yield { name: `${name}: DOM nodes`, samples: [nodes], unit: 'nodes', limit: 3000 };
      const keys = await repeat(runs, () => chat.keyToPaint());
      yield { name: `${name}: key to paint`, samples: keys, limit: 1.5 * median(emptyKeys) };

      const openings = await repeat(runs, () => Chat.reopened(window));
      const samples = openings.map(({ sincePage }) => sincePage);
      yield { name: `${name}: open after a reload`, samples, limit: 300 };
      const whole = openings.map(({ sinceReload }) => sinceReload);
      yield { name: `${name}: the whole reload, with the workbench`, samples: whole };
    }
  },
};

async function repeat<Sample>(runs: number, measure: () => Promise<Sample>): Promise<Sample[]> {
  const samples: Sample[] = [];
  while (samples.length < runs) {
    samples.push(await measure());
  }
  return samples;
}
