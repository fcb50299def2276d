import { defineConfig } from 'vitest/config';

// The limits only end a hung test: tests wait for conditions, and a busy machine is slow.
const MINUTE = 60_000;

export default defineConfig({
  test: {
    expect: { requireAssertions: true, poll: { timeout: MINUTE, interval: 25 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: ['test/editor/**', 'test/real-agents/**'],
          testTimeout: 2 * MINUTE,
          hookTimeout: MINUTE,
        },
      },
      ...['editor', 'real-agents'].map((name) => ({
        extends: true as const,
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          fileParallelism: false,
          testTimeout: 5 * MINUTE,
          hookTimeout: 5 * MINUTE,
        },
      })),
    ],
  },
});
