import { once } from 'node:events';
import { counted } from '../../common/counted';
import { deferred } from '../../common/deferred';
import { Serial } from '../../common/serial';
import { chooseRig } from '../../knot/format/find-rigs';
import { describeParty, isResident } from '../../room/remote/party';
import type { SharedRoom } from '../../room/remote/shared-room';
import type { ActiveRig } from '../../room/rig/views';
import { refuseAgents, withRoom } from '../as-owner';
import { linger } from '../linger';
import type { Invocation } from '../command';
import { Interruptions } from '../interruptions';
import { Notices, warnOfProblems } from '../notices';
import { Settings } from '../settings';
import { syncOrWarn } from '../team/syncing';
import { HeldChanges } from './held';
import { Keeper } from './keeper';
import { RigReport } from './report';
import { answerRequests, type Desk } from './requests';

export async function run(invocation: Invocation, wanted: string | undefined): Promise<void> {
  const { folder, flags, output } = invocation;
  await refuseAgents(invocation);
  const settings = new Settings(invocation);
  const name = chooseRig(folder, wanted);
  const interruptions = new Interruptions();
  const { any: interrupted } = interruptions;

  await withRoom(settings.roomOptions, { kind: 'command', signal: interrupted }, async (room) => {
    const done = new AbortController();
    const signal = AbortSignal.any([interrupted, done.signal]);
    const desk = { ...invocation, room, terminal: new Serial(), signal };
    const report = new RigReport(room, invocation);
    report.follow();
    announceHolders(room, invocation);
    warnOfProblems(room, output);
    answerRequests(desk, name);
    try {
      const stopped = signal.aborted ? Promise.resolve() : once(signal, 'abort');
      const idle = await Promise.race([work(room, desk, name), stopped.then(() => undefined)]);
      if (idle) {
        await syncOrWarn(room, invocation, interruptions);
        await linger(room, output, interruptions);
        conclude(idle, report, invocation);
        return;
      }
    } finally {
      done.abort();
    }
    if (!room.isHolder && isResident(room.holder)) {
      output.note(`The rig goes on in ${describeParty(room.holder)}.`);
    }
    if (flags.has('until-idle')) {
      throw new Error('Interrupted before the rig was idle. What is not done stays queued.');
    }
  });
}

/** Resolves with the rig once it is idle, if that is waited for. */
async function work(room: SharedRoom, desk: Desk, name: string): Promise<ActiveRig | undefined> {
  const keeper = new Keeper(room, desk, name);
  const notices = new Notices(desk.output);
  let rig: ActiveRig | undefined;
  let change = deferred<undefined>();
  const wake = (): void => change.resolve(undefined);
  const held = new HeldChanges(desk, wake);
  room.watchRoom((view) => {
    rig = view.rig?.active;
    wake();
  });
  room.onDidChangeHolder(() => {
    keeper.reset();
    held.consider(undefined);
    wake();
  });

  while (!desk.signal.aborted) {
    change = deferred();
    const working = await keeper.tend(() => rig);
    if (working) {
      held.consider(working.held);
      notices.show(working.isPaused ? ['The rig has been paused. Changes are queued.'] : []);
      if (desk.flags.has('until-idle') && working.isIdle && (!working.held || held.areLeft)) {
        return working;
      }
    }
    await change.promise;
  }
  return undefined;
}

function announceHolders(room: SharedRoom, { output }: Invocation): void {
  const announce = (): void => {
    output.note(
      room.isHolder
        ? 'This command has taken the room over.'
        : `The room is held by ${describeParty(room.holder)}, whose settings apply.`,
    );
  };
  if (!room.isHolder) {
    announce();
  }
  room.onDidChangeHolder(announce);
}

/** Throws unless all went well. What is still queued has a broken knot, or could not be recorded. */
function conclude(rig: ActiveRig, report: RigReport, { output }: Invocation): void {
  const isDelayed = rig.queue.some(({ delayedUntil }) => delayedUntil !== undefined);
  const isStuck = rig.queue.some(
    ({ loom, knot, delayedUntil }) =>
      delayedUntil === undefined &&
      rig.looms.some(({ id, knots }) => id === loom && knots.some((each) => each.id === knot)),
  );
  const failures = [
    ...report.failures,
    ...(isStuck ? ['Not every strand in the queue could be run.'] : []),
    ...(isDelayed
      ? ['Strands stay queued for a knot that has reached quipu.rig.runsPerHour.']
      : []),
    ...(rig.held ? [`${counted(rig.held.count, 'change')} did not run, for want of --yes.`] : []),
  ];
  if (failures.length > 0) {
    throw new Error(failures.join(' '));
  }
  const waiting = `, with ${counted(rig.queueLength, 'strand')} queued for knots that are broken or gone`;
  output.note(`The rig is idle${rig.queueLength > 0 ? waiting : ''}.`);
}
