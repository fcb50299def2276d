import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 60_000;

export async function until(what: string, isMet: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isMet())) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
    await sleep(50);
  }
}
