import { Serial } from '../../common/serial';
import type { TypeAmong } from '../command-type';
import type { CommandOf, Handlers } from '../commands';
import { member } from '../team/lookup';
import type { WholeRoom } from '../whole-room';
import type { sessionCommandSchemas, SessionList } from './commands';
import { digestOf } from './digest';
import { sessionOwners } from './owners';
import { openImported } from './resume';
import { consult, readSession, sourceOf, titleOf } from './source';

type SessionCommand = TypeAmong<typeof sessionCommandSchemas>;

export function makeSessionHandlers(room: WholeRoom): Pick<Handlers, SessionCommand> {
  const { errands } = room;
  /** Two windows that resume one session at once must end up in one conversation. */
  const openings = new Serial();
  return {
    listSessions: (command) => errands.run(command.errand, (signal) => list(room, command, signal)),
    resumeSession: (command) =>
      errands.run(command.errand, (signal) => resume(room, command, openings, signal)),
    digestSession: (command) =>
      errands.run(command.errand, async (signal) => {
        const source = sourceOf(room, command);
        return digestOf(source, await readSession(room, source, command.sessionId, signal));
      }),
    async cancelErrand({ errand }) {
      await errands.cancel(errand);
    },
  };
}

async function list(
  room: WholeRoom,
  command: CommandOf<'listSessions'>,
  signal: AbortSignal,
): Promise<SessionList> {
  const source = sourceOf(room, command);
  const { sessions, hasMore } = await consult(room, source, signal, (past) => past.list(signal));
  const owners = await sessionOwners(room);
  const views = sessions.map((session) => {
    const scope = owners.get(session.sessionId);
    const title = room.state.scopes.get(scope ?? '')?.title ?? titleOf(session);
    return { ...session, title, scope };
  });
  return { folder: source.workplace.folder, sessions: views, hasMore };
}

async function resume(
  room: WholeRoom,
  command: CommandOf<'resumeSession'>,
  openings: Serial,
  signal: AbortSignal,
): Promise<{ scope: string; isNew: boolean }> {
  const { sessionId } = command;
  const source = sourceOf(room, command);
  const findOwner = async (): Promise<string | undefined> =>
    (await sessionOwners(room)).get(sessionId);

  const known = await findOwner();
  if (known !== undefined) {
    return { scope: known, isNew: false };
  }
  const session = await readSession(room, source, sessionId, signal);
  return openings.run(async () => {
    const rival = await findOwner();
    if (rival !== undefined) {
      return { scope: rival, isNew: false };
    }
    signal.throwIfAborted();
    const id = command.agent ?? (await room.lifecycle.agentOfType(source.type));
    const { identity } = member(room.state, id);
    const scope = await openImported(room, identity, sessionId, session);
    // As for any new conversation: each process takes hundreds of megabytes.
    room.conversations.of(id).forEach((earlier) => void earlier.dozeIfIdle());
    return { scope, isNew: true };
  });
}
