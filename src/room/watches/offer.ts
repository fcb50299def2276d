import type { WholeRoom } from '../whole-room';

/** The conversation takes its waiting fires once it is idle. A stopped agent is started for them. */
export function offerFires({ watches, conversations }: WholeRoom, scope: string): void {
  if (watches.dueIn(scope).length === 0) {
    return;
  }
  const conversation = conversations.get(scope);
  if (conversation.isRunning) {
    conversation.proceed();
  } else {
    void conversation.start();
  }
}

/** Takes up the watches that an earlier holder of the room has left, and their waiting fires. */
export function launchWatches(room: WholeRoom): void {
  room.watches.launch();
  for (const scope of new Set(room.watches.book.all.map((watch) => watch.scope))) {
    offerFires(room, scope);
  }
}
