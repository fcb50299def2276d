import { counted } from '../../common/counted';
import { deferred, type Deferred } from '../../common/deferred';
import type { RoomClient } from '../../room/client';
import type { ConversationView } from '../../room/views';
import { confirm } from '../confirm';
import { findConversation } from '../rooms/address';
import type { Located } from '../rooms/conversations';
import { whileBusy } from '../while-busy';

/** After that the room says what is in the way, such as a new turn for another agent's message. */
const PATIENCE_MS = 20_000;

/** Offers to stop the agent if it is at work. Answers whether to go on. */
export async function bringToRest({ room, agent, address }: Located): Promise<boolean> {
  // A turn may have begun or ended while the user was choosing.
  const conversation = findConversation(room.view, address.scope)?.conversation;
  if (!conversation || isAtRest(conversation)) {
    return true;
  }
  const { scope, queue } = conversation;
  const question = `${agent.name} is in the middle of a turn. Stop it first?`;
  const queued = `${counted(queue.length, 'queued message')} will not be sent. The text stays in the conversation.`;
  if (!(await confirm(question, 'Stop and Continue', ...(queue.length > 0 ? [queued] : [])))) {
    return false;
  }
  const client = await room.open();
  // After a mere stop, the next message in the queue would start another turn.
  const type = queue.length > 0 ? 'closeAgent' : 'stop';
  await whileBusy('Stopping the turn', async () => {
    await client.run({ type, scope, place: 'panel' });
    await rested(client, scope);
  });
  return true;
}

async function rested(client: RoomClient, scope: string): Promise<void> {
  const { promise, resolve }: Deferred<void> = deferred();
  const timer = setTimeout(resolve, PATIENCE_MS);
  const watch = client.watchRoom((view) => {
    const found = findConversation(view, scope);
    if (!found || isAtRest(found.conversation)) {
      resolve();
    }
  });
  await promise;
  clearTimeout(timer);
  watch.dispose();
}

function isAtRest({ hasTurn, queue }: ConversationView): boolean {
  return !hasTurn && queue.length === 0;
}
