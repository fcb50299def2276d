import { done, givePast, type PastSession, type Replayed } from '../support/past-sessions';
import { Chat, Site } from '../support/room';

export const SESSION = 'earlier';

/** A room whose agent has one session that the room has never seen. */
export async function roomWithPast(replay: (site: Site) => Replayed[], title = 'The heron') {
  const site = new Site('--lists');
  const session: PastSession = { sessionId: SESSION, cwd: site.folder, title };
  givePast(site.agentState, [{ ...session, replay: replay(site) }]);
  const room = await site.open();
  return {
    site,
    room,
    async resume(): Promise<Chat> {
      const { scope } = await done(room.run({ type: 'resumeSession', sessionId: SESSION }));
      return Chat.watch(room, scope);
    },
    digest: () => done(room.run({ type: 'digestSession', sessionId: SESSION })),
  };
}
