import { expect, test } from 'vitest';
import { randomFor, SEED, sized } from '../support/size';
import { aimOf, PHASES } from './aims';
import { buildPrograms } from './life';
import { Scene } from './scene';

const KILLS = sized(10, 1000);
/** The whole ledger is verified after each kill, so a room that grew for ever would be slow. */
const KILLS_PER_ROOM = 20;
const ROOMS_AT_ONCE = 2;

test(
  `${KILLS} kills lose nothing, repeat nothing and leave nothing (seed ${SEED})`,
  { timeout: KILLS * 60_000 },
  async () => {
    const programs = buildPrograms();
    const random = randomFor('kills');
    const aims = Array.from({ length: KILLS }, (_, kill) => aimOf(kill, random));
    const hits: Record<string, number> = {};
    const totals = { records: 0, commands: 0, merges: 0, orphans: 0 };
    let next = 0;

    async function fillRooms(): Promise<void> {
      while (next < KILLS) {
        const first = next;
        next += KILLS_PER_ROOM;
        const scene = new Scene(programs);
        await scene.begin();
        for (const [index, aim] of aims.slice(first, first + KILLS_PER_ROOM).entries()) {
          const phases = await scene.kill(aim).catch((error: Error) => {
            error.message = `Kill ${first + index + 1}, ${JSON.stringify(aim)}: ${error.message}`;
            throw error;
          });
          for (const phase of phases.length > 0 ? phases : ['between']) {
            hits[phase] = (hits[phase] ?? 0) + 1;
          }
        }
        Object.entries(await scene.end()).forEach(([name, count]) => (totals[name] += count));
      }
    }

    const stopOthers = () => (next = KILLS);
    const lanes = Array.from({ length: ROOMS_AT_ONCE }, () => fillRooms().finally(stopOthers));
    await Promise.allSettled(lanes);
    await Promise.all(lanes);

    console.log('Kills by what they interrupted:', hits, '\nChecked:', totals);
    expect(
      PHASES.filter((phase) => !hits[phase]),
      'phases that no kill has hit',
    ).toEqual([]);
    expect(
      Object.keys(totals).filter((name) => totals[name] === 0),
      'what there was none of to check',
    ).toEqual([]);
  },
);
