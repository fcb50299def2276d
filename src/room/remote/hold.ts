import { messageOf } from '../../common/errors';
import { roomStorage } from '../home';
import { openRoom, type HoldingOptions } from '../open-room';
import { tryLabelling } from '../stored/label';
import { ClientDenials } from './denials';
import { isResident, type Party } from './party';
import type { Seat } from './seat';
import { RoomServer } from './server';

/** Opens the room in this process and serves it. Rejects with `LeaseHeldError` if it is taken. */
export async function holdRoom(options: HoldingOptions, holder: Party): Promise<Seat> {
  const { home, folder, log } = options;
  const denials = new ClientDenials(options);
  const storage = roomStorage(home, folder);
  const server = new RoomServer(storage, log);
  // A passing holder would only interrupt what it started. Whoever takes over from it launches.
  const isPassing = !isResident(holder);
  const room = await openRoom({ ...options, setting: denials.setting, isPassing });
  tryLabelling(storage, folder);
  await server.start({ room, holder, denials });
  const warn = (error: unknown): void => log.warn(messageOf(error));
  if (holder.kind !== 'visitor') {
    room.run({ type: 'loadSharing' }).catch(warn);
  }
  if (!isPassing) {
    room.run({ type: 'launch' }).catch(warn);
    room.run({ type: 'loadDiscord' }).catch(warn);
    if (options.hostRig) {
      room.run({ type: 'loadRig' }).catch(warn);
    }
  }
  return {
    holder,
    get clients() {
      return server.clients;
    },
    isOpen: true,
    lost: new Promise(() => undefined),
    run: (command) => room.run(command),
    watchRoom: (listener) => room.watchRoom(listener),
    watchNews: (listener) => room.watchNews(listener),
    watchRecords: (listener) => room.watchRecords(listener),
    watchTranscript: (...args) => room.watchTranscript(...args),
    close() {
      server.stop();
      return room.close().finally(() => server.end());
    },
  };
}
