import { readPage } from '../ledger/pages';
import { readImage } from './attachments';
import type { Command, CommandOf, Result } from './commands';
import type { Conversations } from './conversations';
import { search } from './history/search';
import type { RoomParts } from './parts';
import { recordConsent } from './permissions/launch-consent';
import { revokeRule } from './permissions/remembering';
import { changeScope, checkedTitle } from './scopes';

export type Handlers = {
  [Type in Command['type']]: (command: CommandOf<Type>) => Promise<Result<Type>>;
};

/** What each command does. */
export function makeHandlers(parts: RoomParts, conversations: Conversations): Handlers {
  return {
    async newConversation({ agentType }) {
      return { scope: await conversations.open(agentType) };
    },
    async send(command) {
      return { turn: await conversations.say(command) };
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
      const { shells, closing } = parts;
      return { shell: await shells.start(conversations.get(scope).scope, command, closing) };
    },
    async discardShell({ scope, shell }) {
      await parts.shells.discard(scope, shell);
    },
    async answer(command) {
      await parts.questions.answer(command);
    },
    async choose({ scope, picker, value }) {
      await conversations.get(scope).choose(picker, value);
      await changeScope(parts, scope, { verb: 'scope.configured', patch: { picker, value } });
    },
    async rename({ scope, title }) {
      const patch = { title: checkedTitle(title) };
      await changeScope(parts, scope, { verb: 'scope.titled', patch });
    },
    async archive({ scope, isArchived }) {
      await changeScope(parts, scope, { verb: 'scope.archived', patch: { isArchived } });
      if (isArchived) {
        await conversations.get(scope).releaseIfIdle();
      }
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
    earlierRows({ scope, before, backTo }) {
      return readPage(parts.ledger.store, scope, before, backTo);
    },
    readImage({ image }) {
      return readImage(parts.ledger.store, image);
    },
    search(command) {
      return search(parts, command);
    },
    async exportMarkdown({ scope }) {
      // Loaded on first use, for the sake of its Markdown parser.
      const { exportMarkdown } = await import('./history/export');
      return { markdown: await exportMarkdown(parts, scope) };
    },
  };
}
