import { deferred, type Deferred } from '../../common/deferred';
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
import { Store } from '../state/store';

/** What the editor keeps for this page across reloads. The text is not: it may be a secret. */
interface Kept {
  room?: string;
  filter?: Omit<TimelineFilter, 'text'>;
}

const host = acquireVsCodeApi();
const unanswered = new Map<number, Deferred<unknown>>();
let lastId = 0;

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
      case 'answer': {
        const answer = unanswered.get(message.id);
        unanswered.delete(message.id);
        if (message.failure === undefined) {
          answer?.resolve(message.result);
        } else {
          answer?.reject(new Error(message.failure));
        }
        break;
      }
    }
  });
  post({ type: 'ready' });
}

export function ask(request: TimelineRequest): Promise<unknown> {
  const id = ++lastId;
  const answer = deferred<unknown>();
  unanswered.set(id, answer);
  post({ type: 'request', id, request });
  return answer.promise;
}

export async function read<Command extends TimelineCommand>(
  room: string,
  command: Command,
): Promise<TimelineResults[Command['type']]> {
  return (await ask({ type: 'read', room, command })) as TimelineResults[Command['type']];
}

export function recall(): Kept {
  return host.getState() ?? {};
}

export function keep(change: Kept): void {
  host.setState({ ...recall(), ...change });
}

function post(message: TimelineMessage): void {
  host.postMessage(message);
}
