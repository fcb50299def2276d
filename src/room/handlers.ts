import { readPage } from '../ledger/pages';
import type { Command, CommandOf, Result } from './commands';
import type { Conversations } from './conversations';
import type { RoomParts } from './parts';
import { recordConsent } from './permissions/launch-consent';
import { revokeRule } from './permissions/remembering';

export type Handlers = {
  [Type in Command['type']]: (command: CommandOf<Type>) => Promise<Result<Type>>;
};

/** What each command does. */
export function makeHandlers(parts: RoomParts, conversations: Conversations): Handlers {
  return {
    async newConversation({ agentType }) {
      return { scope: await conversations.open(agentType) };
    },
    async send({ scope, text }) {
      return { turn: await conversations.say(scope, text) };
    },
    async stop({ scope, place }) {
      await conversations.get(scope).stop(place);
    },
    settle(command) {
      return parts.approvals.settle(command);
    },
    async revokeRule({ id }) {
      await revokeRule(parts.ledger, parts.state, id);
    },
    explain({ call, scope }) {
      return parts.permissions.explain(call, scope);
    },
    checkSettings() {
      parts.permissions.checkSettings();
      return Promise.resolve(undefined);
    },
    async consent(command) {
      const conversation = conversations.get(command.scope);
      await recordConsent(parts, conversation.agent.type, command);
      await conversation.retry();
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
      const conversation = conversations.get(scope);
      await Promise.all([conversation.stop(place), conversation.close('stopped')]);
    },
    earlierRows({ scope, before }) {
      return readPage(parts.ledger.store, scope, before);
    },
  };
}
