import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { put } from '../../support/files';
import { Chat, Site } from '../../support/room';
import { sleepThrough } from '../../support/watches';
import { bundle, preloading } from '../support/bundle';
import { randomFor, SEED, sized } from '../support/size';
import { User } from './user';

const JUMPS = sized(3, 100);
const HOUR_MS = 3_600_000;
const YEAR_MS = 365 * 24 * HOUR_MS;
const DISTANCES = [2000, HOUR_MS, 25 * HOUR_MS, YEAR_MS, 30 * YEAR_MS];

class Traveller extends User {
  readonly #clock = path.join(this.root, 'clock');

  constructor() {
    super();
    const preload = preloading(bundle(path.join(import.meta.dirname, 'wrong-clock.ts')));
    Object.assign(this.variables, preload, { QUIPU_SOAK_CLOCK: this.#clock });
    this.setClock(0);
  }

  setClock(offsetMs: number): void {
    writeFileSync(this.#clock, String(offsetMs));
  }

  /** The step by which the agent sets it, in the middle of a turn. */
  jump(offsetMs: number): string {
    return `run echo ${offsetMs} > ../clock`;
  }
}

test(`${JUMPS} jumps of the clock under a running room disturb no order (seed ${SEED})`, async () => {
  const user = new Traveller();
  const random = randomFor('clock');
  const offsets = Array.from({ length: JUMPS }, (_, jump) => {
    const distance = jump < 2 ? YEAR_MS : DISTANCES[Math.floor(random() * DISTANCES.length)];
    return jump % 2 === 0 ? distance : -distance;
  });
  await user.serve();
  await user.ask('say 0.');

  for (const [index, offset] of offsets.entries()) {
    const file = `${index}.txt`;
    user.write(file, 'one\ntwo\nthree\n');
    await user.goOn(`read ${file}`);
    user.write(file, 'ONE\ntwo\nthree\n');
    const steps = [user.jump(offset), put(file, 'one\ntwo\nTHREE\n'), `say ${index + 1}.`];
    expect(await user.goOn(...steps)).toMatchObject({ code: 0, stdout: `${index + 1}.\n` });
    expect(user.read(file)).toBe('ONE\ntwo\nTHREE\n');
  }

  const replies = (await user.records()).filter((record) => record.verb === 'turn.said');
  const numbers = Array.from({ length: JUMPS + 1 }, (_, number) => `${number}.`);
  expect(replies.map(({ patch }) => patch.text)).toEqual(numbers);
  expect(replies[1].time).toBeGreaterThan(Date.now() + YEAR_MS / 2);
  expect((await user.quipu('why', '1.txt:3')).stdout).toContain(`echo ${offsets[1]}`);
  await user.expectSound();
});

test('after the clock is set back, a new conversation is still the one that goes on', async () => {
  const user = new Traveller();
  user.setClock(HOUR_MS);
  await user.ask('say Earlier.');
  user.setClock(0);
  await user.ask('say Later.');

  expect(await user.goOn('say Going on.')).toMatchObject({ code: 0 });

  const [, later, goingOn] = user.prompts;
  expect(goingOn.sessionId).toBe(later.sessionId);
  await user.expectSound();
});

test('after the clock is set back, the conversation that the owner returns to is current', async () => {
  const room = await new Site().open();
  const [first, second] = [await Chat.begin(room), await Chat.begin(room)];
  const current = () => first.view.agents[0].current;
  sleepThrough(-3600);

  await first.ask('say Back here.');
  expect(current()).toBe(first.scope);
  await second.ask('say And here.');
  expect(current()).toBe(second.scope);
  const third = await Chat.begin(room);
  expect(current()).toBe(third.scope);
});
