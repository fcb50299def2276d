import type { Handlers } from './commands';
import { makeDataHandlers } from './data/handlers';
import type { DiscordCommandType } from './discord/commands';
import { makeErasureHandlers } from './erasure/handlers';
import { makeFileHandlers } from './files/handlers';
import { makeFrontierHandlers } from './frontier/handlers';
import { makeHistoryHandlers } from './history/handlers';
import { makeInspectHandlers } from './inspect/handlers';
import { makeKnowledgeHandlers } from './knowledge/handlers';
import { makeMemberHandlers } from './members/handlers';
import { makeOfferHandlers } from './offers/handlers';
import { requestToTalk, withdrawMessage } from './peers/sending';
import { makePermissionHandlers } from './permissions/handlers';
import { makeReviewHandlers } from './review/handlers';
import type { RigCommandType } from './rig/commands';
import { changeScope, checkedTitle } from './scopes';
import { makeSessionHandlers } from './sessions/handlers';
import { makeSharingHandlers } from './sharing/handlers';
import { makeTeamHandlers } from './team/handlers';
import { folderOf } from './team/lookup';
import { makeTimelineHandlers } from './timeline/handlers';
import type { News } from './views';
import { makeWatchHandlers } from './watches/handlers';
import type { WholeRoom } from './whole-room';
import { makeWhyHandlers } from './why/handlers';

/** What each command does, but for those of the rig, of Discord and of the lookout. */
export function makeHandlers(
  room: WholeRoom,
  tell: (news: News) => void,
): Omit<Handlers, RigCommandType | DiscordCommandType | 'listUnverified'> {
  const { conversations, lifecycle } = room;
  return {
    ...makeTeamHandlers(room),
    ...makeInspectHandlers(room),
    ...makeDataHandlers(room, tell),
    ...makeSessionHandlers(room),
    ...makeSharingHandlers(room),
    ...makeFileHandlers(room),
    ...makeReviewHandlers(room),
    ...makeOfferHandlers(room),
    ...makeWatchHandlers(room),
    ...makeWhyHandlers(room),
    ...makeErasureHandlers(room),
    ...makeKnowledgeHandlers(room),
    ...makeFrontierHandlers(room),
    ...makeTimelineHandlers(room),
    ...makeMemberHandlers(room),
    ...makeHistoryHandlers(room),
    ...makePermissionHandlers(room),
    async newConversation({ agent, agentType, skipsStartup, key, speaker: guest }) {
      const id = agent ?? (await lifecycle.agentOfType(agentType));
      return { scope: await lifecycle.openConversation(id, { skipsStartup, key, guest }) };
    },
    async send(command) {
      const isOurs = room.state.scopes.has(command.scope);
      const turn = isOurs ? conversations.say(command) : requestToTalk(room, command);
      return { turn: await turn };
    },
    async withdrawMessage(command) {
      await withdrawMessage(room, command);
    },
    async sendAgain(command) {
      return { turn: await conversations.sayAgain(command) };
    },
    async editQueued({ scope, turn, text }) {
      await conversations.get(scope).changeQueued(turn, text);
    },
    async dropQueued({ scope, turn }) {
      await conversations.get(scope).changeQueued(turn, undefined);
    },
    async runShell({ scope, command }) {
      const { shells, closing } = room;
      return {
        shell: await shells.start({ scope, command, folder: folderOf(room, scope) }, closing),
      };
    },
    async discardShell({ scope, shell }) {
      await room.shells.discard(scope, shell);
    },
    async answer(command) {
      await room.questions.answer(command);
    },
    async choose({ scope, picker, value }) {
      await conversations.get(scope).choose(picker, value);
      await changeScope(room, scope, { verb: 'scope.configured', patch: { picker, value } });
    },
    async rename({ scope, title }) {
      const patch = { title: checkedTitle(title) };
      await changeScope(room, scope, { verb: 'scope.titled', patch });
    },
    async archive({ scope, isArchived }) {
      await changeScope(room, scope, { verb: 'scope.archived', patch: { isArchived } });
      if (isArchived) {
        await conversations.get(scope).releaseIfIdle();
      }
    },
    async stop({ scope, place }) {
      await conversations.get(scope).stop(place);
    },
    async removePullRequest({ url, isMerged }) {
      await room.pullRequests.remove(url, { isMerged });
    },
    async start({ scope }) {
      await conversations.get(scope).start();
    },
    async retry({ scope }) {
      await conversations.get(scope).retry();
    },
    async install({ scope }) {
      await conversations.get(scope).retry({ install: true });
    },
    async signIn({ scope, method }) {
      await conversations.get(scope).retry({ signIn: method });
    },
    async closeAgent({ scope, place }) {
      await conversations.get(scope).halt(place);
    },
  };
}
