import { Emitter } from '../../common/emitter';
import type { Position } from '../../ledger/folds/order';
import type { TimelineFilter, TimelineResults } from '../../room/timeline/commands';
import type {
  SoughtRecord,
  TimelineCommand,
  TimelineHostMessage,
  TimelineMessage,
  TimelineRequest,
  TimelineRoom,
} from '../protocol/timeline';
import { askHost, postToHost, savedState, saveState, takeReply } from '../state/editor';
import { Store } from '../state/store';

/** What the editor keeps for this page across reloads. The text is not: it may be a secret. */
interface Kept {
  room?: string;
  filter?: Omit<TimelineFilter, 'text'>;
}

export const roomsStore = new Store<TimelineRoom[] | undefined>(undefined);
/** The room whose timeline the user has asked for. */
export const chosenStore = new Store(recall().room);
/** The timeline of its room takes it, and clears this. */
export const soughtStore = new Store<SoughtRecord | undefined>(undefined);
export const recordings = new Emitter<{ room: string; since: Position }>();

export function connect(): void {
  window.addEventListener('message', ({ data: message }: MessageEvent<TimelineHostMessage>) => {
    switch (message.type) {
      case 'rooms':
        roomsStore.set(message.rooms);
        break;
      case 'recorded':
        recordings.emit(message);
        break;
      case 'show':
        chosenStore.set(message.room);
        soughtStore.set(message);
        break;
      case 'answer':
      case 'refusal':
        takeReply(message);
        break;
    }
  });
  postToHost({ type: 'ready' } satisfies TimelineMessage);
}

export function ask(request: TimelineRequest): Promise<unknown> {
  return askHost(request);
}

export async function read<Command extends TimelineCommand>(
  room: string,
  command: Command,
): Promise<TimelineResults[Command['type']]> {
  return (await ask({ type: 'read', room, command })) as TimelineResults[Command['type']];
}

export function recall(): Kept {
  return savedState();
}

export function keep(change: Kept): void {
  saveState(change);
}
