import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { linesOf } from '../support/listing';
import { randomFor, SEED, sized } from '../support/size';
import { User } from './user';

const RACES = sized(2, 50);
const RACERS = ['Ada', 'Bo', 'Cy'];

/** A room that is new in every fourth race, and otherwise closed, or left by a holder that was killed. */
test(`commands that race for the lease all get their turn, ${RACES} times (seed ${SEED})`, async () => {
  const random = randomFor('racing');
  let user: User;

  for (let race = 0; race < RACES; race++) {
    if (race % 4 === 0) {
      user = new User();
    } else if (race % 2 === 1) {
      const server = await user.serve();
      server.child.kill('SIGKILL');
      await server.ended;
    }
    const names = RACERS.map((racer) => `${racer}${race}x`);
    // At the same moment, or so that one arrives while another opens or closes the room.
    const spreadMs = race < 2 || random() < 0.5 ? 0 : 1500;
    const delays = names.map(() => random() * spreadMs);

    const outcomes = await Promise.all(
      names.map(async (name, index) => {
        await sleep(delays[index]);
        return user.ask(`run echo ${name}>> runs.log`, `say ${name}`);
      }),
    );

    expect(outcomes.filter(({ code }) => code !== 0)).toEqual([]);
    expect(outcomes.map(({ stdout }) => stdout.trim())).toEqual(names);
    const runs = linesOf(user.file('runs.log'));
    expect(runs.filter((name) => names.includes(name)).sort()).toEqual(names);
    const replies = (await user.records()).flatMap(({ verb, patch }) =>
      verb === 'turn.said' ? patch.text : [],
    );
    expect(replies.sort()).toEqual(runs.sort());
    await user.expectSound();
  }
});
