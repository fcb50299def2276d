import { counted } from '../common/counted';
import { exactLine, oneLine } from '../common/text';
import { describeCall } from '../ledger/call-name';
import type { RoomClient } from '../room/client';
import type { ActiveRig } from '../room/rig/views';
import type { RoomView } from '../room/views';
import { Notices } from './notices';
import type { Output } from './output';

/** Says what waits for the owner, and where to answer, for a command that answers nothing itself. */
export function noteWaits(room: RoomClient, output: Output): void {
  const notices = new Notices(output);
  room.watchRoom((view) => {
    const rig = view.rig?.active;
    notices.show([...(rig ? waitsOfRig(rig) : []), ...waitsOfAgents(view).map(exactLine)]);
  });
}

function waitsOfRig({ name, consent, isPaused, held }: ActiveRig): string[] {
  const rig = `The rig "${name}"`;
  if (consent) {
    return [`${rig} runs nothing until you enable it, in the editor or with "quipu rig run".`];
  }
  return [
    ...(isPaused ? [`${rig} is paused. "quipu rig run" resumes it.`] : []),
    ...(held && !held.isGrowing
      ? [`${rig} holds ${counted(held.count, 'change')}. "quipu rig run --yes" runs them.`]
      : []),
  ];
}

function waitsOfAgents(view: RoomView): string[] {
  const requests = view.approvals.map(({ scope, call }) => {
    const { who, isKnot } = askerOf(view, scope);
    const name = oneLine(describeCall(call, view.folder));
    const terminal = isKnot ? ', or with "quipu rig run"' : '';
    return `${who} waits for approval of ${name}. Answer in the editor${terminal}.`;
  });
  const questions = view.questions.map(({ scope, message }) => {
    const { who, isKnot } = askerOf(view, scope);
    const terminal = isKnot ? ', or decline with "quipu rig run"' : '';
    return `${who} asks "${oneLine(message)}". Answer in the editor${terminal}.`;
  });
  return [...requests, ...questions];
}

function askerOf({ agents, knots }: RoomView, scope: string): { who: string; isKnot: boolean } {
  const asker = [...agents, ...knots].find(({ conversations }) =>
    conversations.some((each) => each.scope === scope),
  );
  const isKnot = asker !== undefined && knots.includes(asker);
  return { who: asker ? `The ${isKnot ? 'knot' : 'agent'} ${asker.name}` : 'An agent', isKnot };
}
