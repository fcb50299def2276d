import { Chat } from './chat';
import type { TypingTimes } from './probes/main';
import { median, repeat, type Figure } from '../report';
import { Team } from './team';
import type { BenchWindow } from './window';

const FRAME_MS = 17;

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

  // Last, because its agents stream on until the window closes.
  async *team(window, runs) {
    const team = await Team.open(window);
    const idle = await repeat(runs, () => team.chat.typeSentence());
    yield* typingFigures('Ten idle agents', idle);

    await team.stream(120 + 20 * runs);
    const busy = await repeat(runs, () => team.chat.typeSentence());
    await team.checkStreaming();
    const key = median(idle.map(({ keys }) => median(keys))) + FRAME_MS;
    yield* typingFigures('Ten agents at 50 chunks/s each', busy, { key, task: 100 });
  },
};

function typingFigures(
  name: string,
  runs: TypingTimes[],
  limits?: { key: number; task: number },
): Figure[] {
  const typical = runs.map(({ keys }) => median(keys));
  const slowest = runs.map(({ keys }) => Math.max(...keys));
  const tasks = runs.map(({ longestTask }) => longestTask);
  return [
    { name: `${name}: key to paint`, samples: typical, limit: limits?.key },
    { name: `${name}: slowest key`, samples: slowest },
    { name: `${name}: longest task`, samples: tasks, limit: limits?.task },
  ];
}
