import { groupBy } from '../../common/group-by';
import { compare } from '../../ledger/folds/order';
import type { AgentProfile, ScopeState } from '../../ledger/folds/roster';
import type { OpenTalk } from '../../ledger/folds/talk';
import { previewOf } from '../../ledger/folds/turn-rows';
import type { Ledger } from '../../ledger/ledger';
import { tidyName } from '../../ledger/members/wording';
import { byPosition, queueOf } from '../queue-view';
import type { Hosted, OpenThing, PeerFolds } from './peer-folds';
import { whyAgentTakesNone, whyReadOnly } from './rights';
import { turnOfTalk } from './talks';
import type {
  OutgoingMessage,
  PeerAgentView,
  PeerConversationView,
  PeerView,
  PeerViews,
} from './views';

const UNKNOWN_AGENT = 'Agent';

/** Lays the members' folds out for a surface. Empty for a room that has never been shared. */
export function describePeers(
  ledger: Ledger,
  folds: PeerFolds,
  talks: Iterable<OpenTalk>,
): PeerViews {
  const { membership, roster } = ledger.members;
  if (!membership) {
    return {};
  }
  const agents = groupBy([...folds.agents.values()].flat().sort(byPosition), ({ home }) => home);
  const scopes = groupBy([...folds.scopes.values()].sort(byPosition), ({ home }) => home);
  const open = groupBy([...folds.open.values()], ({ scope }) => scope);
  const sent = [...talks].filter(({ sender }) => sender === ledger.home);
  const outgoing = groupBy(sent, ({ request }) => request.patch.scope);

  function describeConversation(state: Hosted<ScopeState>): PeerConversationView {
    const { scope, title, position, isArchived = false, home } = state;
    // Nothing more will come from a home that is no member, so what it left open is not going on.
    const things = roster?.members.has(home) ? (open.get(scope) ?? []) : [];
    return {
      scope,
      title,
      time: position.time,
      isArchived,
      ...activityOf(things),
      hasTurn: false,
      agent: { state: 'stopped' },
      outgoing: (outgoing.get(scope) ?? [])
        .sort((a, b) => compare(a.request, b.request))
        .map(describeOutgoing),
    };
  }

  function describePeer({ home, name }: { home: string; name: string }): PeerView {
    const reason = whyReadOnly(ledger, home);
    const profiles = new Map(agents.get(home)?.map((each) => [each.identity.id, each]));
    const byAgent = groupBy(scopes.get(home) ?? [], ({ agent }) => agent);
    const described = [...new Set([...profiles.keys(), ...byAgent.keys()])].map((id) => {
      const conversations = (byAgent.get(id) ?? []).toReversed().map(describeConversation);
      const profile = profiles.get(id);
      const whyReadOnly = reason ?? (profile && whyAgentTakesNone(profile));
      return { ...describeAgent(id, profile), whyReadOnly, conversations };
    });
    const listed = described.filter((each) => !each.isRemoved || each.conversations.length > 0);
    return { home, name, whyReadOnly: reason, agents: listed };
  }

  const { members, removed } = membership.roster;
  const all = [...members.values(), ...removed.values()].map(describePeer);
  // This home's key is listed only if it has also worked in another folder.
  const others = all.filter(({ home, agents }) => home !== ledger.home || agents.length > 0);
  return {
    peers: others.filter(({ home }) => roster?.members.has(home)),
    formerPeers: others.filter(
      ({ home, agents }) => !roster?.members.has(home) && agents.length > 0,
    ),
  };
}

/** Leaves out its folder, command and flags, which mean nothing here. */
function describeAgent(
  id: string,
  profile: AgentProfile | undefined,
): Omit<PeerAgentView, 'conversations'> {
  const { name = UNKNOWN_AGENT, type, avatar } = profile?.identity ?? {};
  return {
    id,
    name: tidyName(name),
    type: type && tidyName(type),
    avatar: avatar && tidyName(avatar),
    isRemoved: profile?.isRemoved ?? false,
  };
}

function activityOf(
  things: OpenThing[],
): Pick<PeerConversationView, 'activity' | 'waitsFor' | 'queue'> {
  const turns = things.flatMap((thing) => (thing.kind === 'turn' ? thing.turn : []));
  const waitsFor = (['approval', 'answer'] as const).find((need) =>
    things.some(({ kind }) => kind === need),
  );
  const queue = queueOf(turns, waitsFor !== undefined);
  const busyness = turns.length > queue.length ? 'working' : 'idle';
  return { activity: waitsFor ? 'waiting' : busyness, waitsFor, queue };
}

function describeOutgoing({ request, host, refusal }: OpenTalk): OutgoingMessage {
  const { text, attachments = [] } = request.patch;
  const turn = turnOfTalk(request.target.artifact, host);
  return { turn, text, attachments: attachments.map(previewOf), refusal };
}
