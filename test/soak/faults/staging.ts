import { spawnSync } from 'node:child_process';
import type { TestContext } from 'vitest';

/** The first of the commands that works on this system. If none does, the run says what goes untested. */
export function firstThatWorks(
  context: TestContext,
  needs: string,
  commands: string[][],
): string[] {
  const found = commands.find(([program, ...args]) => spawnSync(program, args).status === 0);
  return found ?? cannotStage(context, needs);
}

export function cannotStage({ task, skip }: TestContext, needs: string): never {
  const reason = `This system cannot stage the fault, which takes ${needs}.`;
  // The default reporter only counts a skipped test.
  process.stderr.write(`NOT TESTED: ${task.fullTestName}. ${reason}\n`);
  return skip(reason);
}
