import { describeCall } from '../../ledger/call-name';
import type { RoomView } from '../../room/views';
import type { Panels } from '../panel/panels';
import { findConversation } from '../rooms/address';
import { locate, type Located } from '../rooms/conversations';
import type { Rooms } from '../rooms/rooms';

/** A request for approval or a question, which holds an agent up until the owner answers. */
export interface Waiting {
  kind: 'approval' | 'question';
  id: string;
  time: number;
  /** The call or the question, in the agent's words. */
  text: string;
  located: Located;
}

/** All that waits in the window, oldest first. */
export function waitingIn(rooms: Rooms): Waiting[] {
  return rooms.all
    .flatMap(({ id: room, view }) =>
      (view ? requestsOf(view) : []).flatMap(({ scope, ...request }) => {
        const located = locate(rooms, { room, scope });
        return located ? { ...request, located } : [];
      }),
    )
    .sort((a, b) => a.time - b.time);
}

export function showWaiting(panels: Panels, { located, id }: Waiting): Promise<void> {
  return panels.show(located.address, { kind: 'approval', approval: id });
}

function requestsOf(view: RoomView): (Omit<Waiting, 'located'> & { scope: string })[] {
  return [
    ...view.approvals.map(({ id, scope, time, call }) => {
      const { folder } = findConversation(view, scope)?.agent ?? view;
      return { kind: 'approval' as const, id, scope, time, text: describeCall(call, folder) };
    }),
    ...view.questions.map(({ id, scope, position, message }) => {
      return { kind: 'question' as const, id, scope, time: position.time, text: message };
    }),
  ];
}
