import type { Disposable } from '../../common/emitter';
import type { Connection } from './connection';
import type { DatabaseFailure } from './failure';
import { CHANNEL } from './schema';

export interface Listener {
  /** The feed may have more. Not every change is told, so read it now and then all the same. */
  onWake(): void;
  /** The connection was closed or has gone silent. Nothing follows: listen again, then read. */
  onLost(failure: DatabaseFailure): void;
}

/** Resolves once it is listening, so a read that follows leaves no gap. */
export async function listen(
  connection: Connection,
  { room, heartbeatMs }: { room: string; heartbeatMs: number },
  listener: Listener,
): Promise<Disposable> {
  await connection.rows({ text: `LISTEN ${CHANNEL}` });
  // A failure that matters also drops the connection, which is told below.
  const beat = (): void =>
    void connection.rows({ text: 'SELECT', patienceMs: heartbeatMs }).catch(() => undefined);
  const heartbeat = setInterval(beat, heartbeatMs).unref();
  const subscriptions = [
    connection.notified.on((name) => name === room && listener.onWake()),
    connection.lost.on((failure) => {
      dispose();
      listener.onLost(failure);
    }),
  ];
  function dispose(): void {
    clearInterval(heartbeat);
    subscriptions.forEach((subscription) => subscription.dispose());
  }
  return { dispose };
}
