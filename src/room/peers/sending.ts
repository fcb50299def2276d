import { ROOM_CHANNEL } from '../../ledger/record';
import { talkArtifact } from '../../ledger/talk-patches';
import { keepAttachments } from '../attachments';
import { OWNER } from '../authors';
import type { CommandOf } from '../commands';
import { newId } from '../ids';
import type { RoomParts } from '../parts';
import { findPeerConversation } from './find';
import { faultInMessage, TALK_LIMITS } from './rights';
import { turnOfTalk } from './talks';

/** Records a request to the home that hosts a conversation, and answers with the turn to come. */
export async function requestToTalk(
  { ledger, peers, site }: RoomParts,
  { scope, text, attachments: drafts = [], speaker, source, context }: CommandOf<'send'>,
): Promise<string> {
  await peers.caughtUp();
  const { peer, agent } = findPeerConversation(peers.views, scope) ?? {};
  if (!peer || !agent) {
    throw new Error(`This room has no conversation "${scope}".`);
  }
  const { roster } = ledger.members;
  const whose = `This conversation runs on ${peer.name}’s machine`;
  if (agent.whyReadOnly !== undefined || !roster) {
    throw new Error(`${whose}, and is read-only here. ${agent.whyReadOnly ?? ''}`.trim());
  }
  if (speaker ?? source ?? context) {
    throw new Error(`${whose}, which takes only your own words from here.`);
  }
  const fault = faultInMessage(text, drafts);
  if (fault !== undefined) {
    throw new Error(fault);
  }
  const pending = [...peers.talks.open.values()].filter(
    ({ host, refusal }) => host === peer.home && refusal === undefined,
  );
  if (pending.length >= TALK_LIMITS.messages) {
    throw new Error(
      `${pending.length} of your messages already wait for ${peer.name}’s machine. ` +
        'Withdraw one, or wait until it takes them.',
    );
  }

  const { attachments, causes } = await keepAttachments(ledger, drafts, site.folder);
  const parties = { founding: roster.founding, sender: ledger.home, host: peer.home };
  const artifact = talkArtifact(parties, newId());
  await ledger.commit({
    author: OWNER,
    channel: ROOM_CHANNEL,
    artifact,
    verb: 'talk.requested',
    patch: { scope, text, attachments: attachments.length > 0 ? attachments : undefined },
    causes,
  });
  await peers.talks.caughtUp();
  return turnOfTalk(artifact, peer.home);
}

export async function withdrawMessage(
  { ledger, peers: { talks } }: RoomParts,
  { scope, turn }: CommandOf<'withdrawMessage'>,
): Promise<void> {
  const talk = [...talks.open.values()].find(
    ({ sender, host, request: { patch, target } }) =>
      sender === ledger.home && patch.scope === scope && turnOfTalk(target.artifact, host) === turn,
  );
  if (!talk) {
    throw new Error('That message no longer waits: it has been taken or withdrawn.');
  }
  await ledger.commit({
    author: OWNER,
    channel: ROOM_CHANNEL,
    artifact: talk.request.target.artifact,
    verb: 'talk.withdrawn',
    patch: {},
    causes: [talk.request.hash],
  });
  await talks.caughtUp();
}
