import path from 'node:path';
import { OWNER } from '../room/authors';
import type { RigHandlers } from '../room/rig/slot';
import { NO_CAUSE, type Cause } from './causes';
import type { Engine } from './engine';
import { knotsOf, type Knot } from './format/definitions';
import { taskOf } from './intake';
import type { Rig } from './rig';

type Orders = Omit<RigHandlers, 'loadRig' | 'enableRig' | 'disableRig'>;

const ORDER: Cause = { ...NO_CAUSE, isOrdered: true };

/** What the owner can tell the rig that is loaded. */
export function makeOrders(current: () => Rig): Orders {
  function atWork(): Engine {
    const { engine, name } = current();
    if (!engine) {
      throw new Error(`The rig "${name}" is not enabled in this folder.`);
    }
    return engine;
  }

  function findKnot(loom: string, id: string): Knot {
    const knots = knotsOf(current().parts.definition());
    const knot = knots.find((each) => each.loom === loom && each.id === id);
    if (!knot) {
      throw new Error(`${loom} has no knot "${id}" without errors.`);
    }
    return knot;
  }

  return {
    async pauseRig({ isPaused }) {
      const { standing, changed } = current().parts;
      await standing.pause(isPaused);
      changed();
    },
    async runKnot({ loom, knot: id, files }) {
      const { intake } = atWork();
      const knot = findKnot(loom, id);
      const strands = [...new Set(files.map((file) => path.resolve(file)))];
      const stray = strands.find((file) => !intake.strands.isIn(knot.strandFolder, file));
      if (stray !== undefined) {
        throw new Error(`${stray} is no strand of ${id}, which watches ${knot.strandFolder}.`);
      }
      await intake.add(
        strands.map((file) => {
          const task = taskOf(knot, { file, kind: 'Modified' });
          return { task, trigger: 'owner', cause: ORDER, author: OWNER };
        }),
      );
    },
    listStrands({ loom, knot }) {
      return Promise.resolve({ files: atWork().intake.strands.of(findKnot(loom, knot)) });
    },
    async retryRun({ id }) {
      const { ended } = await current().parts.journal.story(id);
      if (ended?.patch.rig !== current().name) {
        throw new Error(`This rig has no run "${id}" that has ended.`);
      }
      const task = taskOf(findKnot(ended.patch.loom, ended.patch.knot), ended.patch);
      const cause = { ...ORDER, records: [ended.hash] };
      await atWork().intake.add([{ task, trigger: 'owner', cause, author: OWNER }]);
    },
    async cancelRuns({ ids }) {
      const { intake, runner } = atWork();
      const { queue, changed } = current().parts;
      const ending: Promise<void>[] = [];
      for (const entry of queue.entries.filter(({ id }) => ids?.includes(id) ?? true)) {
        const running = runner.running.get(entry.id);
        if (running) {
          running.run.stop('cancelled');
          ending.push(running.done);
        } else {
          intake.drop(entry, 'cancelled', OWNER);
        }
      }
      changed();
      await Promise.all(ending);
    },
    async answerHeld(answer) {
      await atWork().intake.answerHeld(answer);
    },
    deferStrand({ file, ms }) {
      current().engine?.intake.strands.defer(path.resolve(file), ms);
      return Promise.resolve(undefined);
    },
  };
}
