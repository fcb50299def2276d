import { SHELL_TYPE } from '../../ledger/agent';
import type { CommandOf } from '../commands';
import { openScope } from '../scopes';
import { heirloomsOf, liveStory, noticeOf } from '../team/inheritance';
import { agentOf, folderOf, member } from '../team/lookup';
import { preference } from '../team/preferences';
import { inheritedTitle } from '../team/title';
import { composePrimer } from '../turn/primer';
import type { WholeRoom } from '../whole-room';
import type { HandOverPreview } from './views';

const NOTHING_SAID = 'There is nothing to hand over: nothing has been said in this conversation.';

export async function previewHandOver(room: WholeRoom, scope: string): Promise<HandOverPreview> {
  const budget = preference(room, 'quipu.primerCharacters');
  const folder = folderOf(room, scope);
  await room.ledger.flush();
  const primer = await composePrimer(liveStory(room, scope), {
    folder,
    budget,
    after: 'hand-over',
  });
  if (!primer) {
    throw new Error(NOTHING_SAID);
  }
  return { size: primer.text.length, budget, leftOut: primer.leftOut };
}

/** The next agent is primed with its first prompt. The conversation that it takes up stays as it is. */
export function handOver(
  room: WholeRoom,
  { scope, agent, agentType }: CommandOf<'handOver'>,
): Promise<string> {
  const { state, conversations, lifecycle } = room;
  const giver = agentOf(state, scope);
  return conversations.get(scope).betweenTurns(async () => {
    if ((agent === undefined) === (agentType === undefined)) {
      throw new Error('Name either the agent or the type of agent to hand over to.');
    }
    const story = await heirloomsOf(room, scope);
    if (story.every(({ row }) => row.kind === 'notice')) {
      throw new Error(NOTHING_SAID);
    }
    const taker = member(state, agent ?? (await lifecycle.agentOfType(agentType))).identity;
    if (taker.type === SHELL_TYPE || taker.knot) {
      throw new Error(`${taker.name} cannot take up a conversation.`);
    }
    return openScope(room, {
      agent: taker.id,
      origin: { kind: 'hand-over', scope },
      title: await inheritedTitle(room, scope, story),
      heirlooms: [...story, noticeOf(`Handed over from ${giver.name} to ${taker.name}.`)],
    });
  });
}
