import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// The limits only end a hung test: tests wait for conditions, and a busy machine is slow.
const MINUTE = 60_000;

/** The projects that run other people's programs. */
const HEAVY = {
  editor: ['test/editor', 'test/start', 'test/soak/editor'],
  'real-agents': ['test/real-agents'],
};

export default defineConfig({
  test: {
    expect: { requireAssertions: true, poll: { timeout: MINUTE, interval: 25 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: Object.values(HEAVY)
            .flat()
            .map((folder) => `${folder}/**`),
          // One more than is usual, since these tests often wait for a process or the disk.
          maxWorkers: availableParallelism(),
          testTimeout: 2 * MINUTE,
          hookTimeout: MINUTE,
        },
      },
      ...Object.entries(HEAVY).map(([name, folders]) => ({
        extends: true as const,
        test: {
          name,
          include: folders.map((folder) => `${folder}/**/*.test.ts`),
          // A window of the editor keeps two cores busy, and an agent only one.
          maxWorkers: name === 'editor' ? 1 : 2,
          testTimeout: 5 * MINUTE,
          hookTimeout: 5 * MINUTE,
        },
      })),
    ],
  },
});
