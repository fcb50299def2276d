import { messageOf } from '../../common/errors';
import type { Serial } from '../../common/serial';
import { oneLine } from '../../common/text';
import type { RoomClient } from '../../room/client';
import { Approver } from '../ask/approver';
import type { Invocation } from '../command';

export type Desk = Invocation & {
  room: RoomClient;
  /** Keeps to one question at a time. */
  terminal: Serial;
  /** Withdraws every question. */
  signal: AbortSignal;
};

/** Answers what the running knots of a rig ask, and leaves all other conversations alone. */
export function answerRequests(desk: Desk, name: string): void {
  const { room, flags, output, log, signal } = desk;
  const approver = new Approver({ ...desk, allowsAll: flags.has('yes') });
  const declined = new Set<string>();

  room.watchRoom(({ rig, approvals, questions }) => {
    const queue = rig?.active?.name === name && !signal.aborted ? rig.active.queue : [];
    const isOfRun = ({ scope }: { scope: string }): boolean =>
      queue.some((entry) => entry.scope === scope);

    approver.withdrawAllBut(approvals);
    for (const approval of approvals.filter(isOfRun)) {
      approver.consider(approval).catch((error: unknown) => log.warn(messageOf(error)));
    }
    for (const { id, scope, message } of questions.filter(isOfRun)) {
      if (!declined.has(id)) {
        declined.add(id);
        output.note(`Declined, since only the panel has forms: ${oneLine(message)}`);
        // It fails only if the agent has stopped waiting.
        room.run({ type: 'answer', scope, question: id }).catch(() => undefined);
      }
    }
  });
}
