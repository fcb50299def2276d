import { groupBy } from '../../common/group-by';
import type { ListedOffer, OfferList } from '../../room/offers/views';
import type { FolderRoom } from '../rooms/folder-room';
import type { Target } from './plan';
import type { Contest, Shelf } from './shelves';

/** A row of the Offers view. */
export type Node = { id: string; room: FolderRoom; children?: Node[] } & (
  | { kind: 'folder' | 'settled' }
  | { kind: 'conflict'; contest: Contest }
  | { kind: 'verdict'; path: string; overrides: number }
  | { kind: 'member'; target: Target; offers: ListedOffer[] }
  | { kind: 'conversation'; target: Target; offers: ListedOffer[]; author?: Author }
  | { kind: 'offer'; target: Target; offer: ListedOffer }
  | { kind: 'refusal'; target: Target; refusal: Refusal }
);

export type NodeOf<Kind extends Node['kind']> = Node & { kind: Kind };

type Author = ListedOffer['authors'][number];
type Refusal = OfferList['refused'][number];

export function nodesOf(shelves: Shelf[], namesFolders: boolean): Node[] {
  return shelves.flatMap((shelf): Node[] => {
    const { room } = shelf;
    const children = [...conflictNodes(shelf), ...memberNodes(shelf), ...settledNodes(shelf)];
    return namesFolders && children.length > 0
      ? [{ kind: 'folder', id: room.id, room, children }]
      : children;
  });
}

function conflictNodes({ room, contests }: Shelf): Node[] {
  return contests.map((contest) => {
    const id = idOf(room, 'conflict', contest.path, contest.conflict.id);
    return { kind: 'conflict', id, room, contest };
  });
}

function memberNodes({ room, offers: all, refused }: Shelf): Node[] {
  const names = new Map([...all, ...refused].map((each) => [each.member, each.memberName]));
  return [...names].map(([member, memberName]) => {
    const offers = all.filter((offer) => offer.member === member);
    const target = { room, member, memberName, paths: offers.map(({ path }) => path) };
    const refusals = refused
      .filter((refusal) => refusal.member === member)
      .map((refusal): Node => {
        const { path } = refusal;
        const id = idOf(room, 'refusal', member, path);
        return { kind: 'refusal', id, room, refusal, target: { ...target, paths: [path] } };
      });
    const children = [...conversationNodes(target, offers), ...refusals];
    return { kind: 'member', id: idOf(room, 'member', member), room, target, offers, children };
  });
}

/** A member's changes to a file are taken together, so it is listed once, under its latest author. */
function conversationNodes(whole: Target, all: ListedOffer[]): Node[] {
  const { room, member } = whole;
  return [...groupBy(all, ({ authors }) => authors[0]?.scope)].map(([scope, offers]) => ({
    kind: 'conversation',
    id: idOf(room, 'conversation', member, scope),
    room,
    target: { ...whole, paths: offers.map(({ path }) => path) },
    offers,
    author: offers[0]?.authors[0],
    children: offers.map((offer) => {
      const id = idOf(room, 'offer', member, offer.path);
      return { kind: 'offer', id, room, offer, target: { ...whole, paths: [offer.path] } };
    }),
  }));
}

function settledNodes({ room, contested }: Shelf): Node[] {
  const children = contested
    .filter(({ overrides }) => overrides > 0)
    .map(({ path, overrides }): Node => {
      return { kind: 'verdict', id: idOf(room, 'verdict', path), room, path, overrides };
    });
  return children.length > 0 ? [{ kind: 'settled', id: idOf(room), room, children }] : [];
}

function idOf(room: FolderRoom, ...parts: (string | undefined)[]): string {
  return JSON.stringify([room.id, ...parts]);
}
