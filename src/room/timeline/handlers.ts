import { printable } from '../../common/text';
import { OWNER, QUIPU } from '../authors';
import type { Handlers } from '../commands';
import type { RoomParts } from '../parts';
import { isListed } from '../peers/listed';
import type { TimelineResults } from './commands';
import { explainRecord } from './explain-record';
import { Fates, foldsIn } from './fates';
import { readTimelinePage } from './page';
import type { TimelineSource } from './teller';
import type { Mark } from './views';

export function makeTimelineHandlers(room: RoomParts): Pick<Handlers, keyof TimelineResults> {
  const { store, home } = room.ledger;
  const { checkouts } = room.files;
  const { cast } = room;
  const { folder, dist } = room.site;
  const source: TimelineSource = { store, home, folder, dist, cast };
  return {
    timelinePage: (request) => readTimelinePage(source, request),
    async timelineFates({ hashes }) {
      const judge = fatesIn(room);
      const fates: Record<string, Mark[]> = {};
      for (const entry of await store.get(hashes)) {
        const marks = await judge.of(entry);
        if (marks.length > 0) {
          fates[entry.hash] = marks;
        }
      }
      return { fates };
    },
    async timelineParticipants() {
      const agents = (await cast()).agents.map(({ id, name }) => ({
        id,
        name: printable(name),
      }));
      const hosts = [
        { id: OWNER.name, name: 'Owner' },
        { id: QUIPU.name, name: 'Quipu' },
      ];
      // Every home that runs a rig has its knots' agents.
      const byId = new Map([...agents, ...hosts].map((each) => [each.id, each]));
      return { participants: [...new Set([...hosts, ...byId.values()])] };
    },
    whyRecord: ({ hash, withoutFates }) =>
      explainRecord(
        {
          ...source,
          fates: withoutFates ? undefined : fatesIn(room),
          hasConversation: (scope) => isListed(room, scope),
          isDenied: (path) => checkouts.isDenied(checkouts.fileOf(path)),
        },
        hash,
      ),
  };
}

/** The room has its notes and its lately used files folded already, and keeps them current. */
function fatesIn({ ledger, files, knowledge }: RoomParts): Fates {
  const stored = foldsIn(ledger.store);
  return new Fates(ledger.store, {
    history: (path, home) =>
      home === ledger.home
        ? files.peek(files.checkouts.fileOf(path), ({ history }) => history)
        : stored.history(path, home),
    notes: async (home) =>
      home === ledger.home ? (await knowledge.current()).notes : stored.notes(home),
  });
}
