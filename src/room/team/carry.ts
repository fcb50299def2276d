import { counted } from '../../common/counted';
import {
  agentDetailsSchema,
  SHELL_TYPE,
  type AgentDetails,
  type AgentIdentity,
} from '../../ledger/agent';
import type { InheritedRow } from '../../ledger/inherited';
import type { RoomParts } from '../parts';
import { openScope } from '../scopes';
import { knownSession } from '../turn/session';
import { checkedDetails } from './details';
import { heirloomsOf, noticeOf, type Heirloom } from './inheritance';
import { companionsOf, currentScope, member, workplaceOf } from './lookup';
import type { Luggage, PackedAgent } from './luggage';
import { addAgent } from './roster';
import { inheritedTitle } from './title';

/** Adds an agent that goes on from the present conversation of `source`, if that has one. */
export async function forkAgent(
  parts: RoomParts,
  source: string,
  details: AgentDetails,
): Promise<string> {
  const { name } = member(parts.state, source).identity;
  const conversation = details.type === SHELL_TYPE ? undefined : currentScope(parts.state, source);
  const story = conversation ? await heirloomsOf(parts, conversation.scope) : [];
  const agent = await addAgent(parts, details);
  if (conversation && story.length > 0) {
    const { scope, choices } = conversation;
    const title = await inheritedTitle(parts, scope, story);
    const heirlooms = [...story, noticeOf(`Forked from ${name}.`)];
    await openScope(parts, { agent, origin: { kind: 'fork', scope }, title, choices, heirlooms });
  }
  return agent;
}

export async function packAgent(parts: RoomParts, id: string): Promise<Luggage> {
  const { identity } = member(parts.state, id);
  if (identity.companionOf !== undefined) {
    throw new Error(`${identity.name} is a companion, and moves only with its agent.`);
  }
  const companions = await Promise.all(
    companionsOf(parts.state, id).map((each) => pack(parts, each)),
  );
  return { ...(await pack(parts, identity)), from: parts.site.folder, companions };
}

export async function unpackAgent(parts: RoomParts, luggage: Luggage): Promise<string> {
  // So that either all of them arrive or none.
  [luggage, ...luggage.companions].forEach(({ details }) => checkedDetails(parts, details));
  const agent = await unpack(parts, luggage, luggage.from);
  for (const companion of luggage.companions) {
    await unpack(parts, companion, luggage.from, agent);
  }
  return agent;
}

async function pack(parts: RoomParts, identity: AgentIdentity): Promise<PackedAgent> {
  const { post, site } = parts;
  const unread = [
    ...post.waitingFor(identity.id).map(({ mail }) => mail),
    ...post.heldFor(identity.id),
  ];
  if (unread.some(({ isBroadcast }) => !isBroadcast)) {
    throw new Error(
      `${identity.name} has messages from other agents waiting, which cannot follow it. ` +
        'Let it read them, then move it.',
    );
  }
  const { folder } = workplaceOf(site.folder, identity);
  const packed = {
    details: { ...agentDetailsSchema.parse(identity), folder },
    bounds: identity.bounds,
  };
  const current = currentScope(parts.state, identity.id);
  if (!current) {
    return packed;
  }
  const { scope, choices } = current;
  const story = await heirloomsOf(parts, scope);
  const title = await inheritedTitle(parts, scope, story);
  const rows = [...story.map(({ row }) => withoutImages(row)), ...noteOfImages(story)];
  const sessionId = await knownSession(parts, scope);
  return { ...packed, conversation: { title, sessionId, choices, rows } };
}

async function unpack(
  parts: RoomParts,
  { details, bounds, conversation }: PackedAgent,
  from: string,
  companionOf?: string,
): Promise<string> {
  const agent = await addAgent(parts, details, { companionOf, bounds });
  if (conversation) {
    const { title, sessionId, choices, rows } = conversation;
    const heirlooms = [...rows.map((row) => ({ row })), noticeOf(`Moved here from ${from}.`)];
    await openScope(parts, {
      agent,
      origin: { kind: 'move', sessionId },
      title,
      choices,
      heirlooms,
    });
  }
  return agent;
}

/** An image is a record of its own, which another room does not have. */
function withoutImages(row: InheritedRow): InheritedRow {
  return row.kind === 'message'
    ? { ...row, attachments: row.attachments.filter(({ kind }) => kind !== 'image') }
    : row;
}

function noteOfImages(story: Heirloom[]): InheritedRow[] {
  const { length } = story
    .flatMap(({ row }) => (row.kind === 'message' ? row.attachments : []))
    .filter(({ kind }) => kind === 'image');
  const text = `The move left ${counted(length, 'image')} of this conversation behind.`;
  return length > 0 ? [noticeOf(text).row] : [];
}
