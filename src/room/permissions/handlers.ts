import type { TypeAmong } from '../command-type';
import type { Handlers } from '../commands';
import type { WholeRoom } from '../whole-room';
import type { permissionCommandSchemas } from './commands';
import { recordConsent } from './launch-consent';
import { revokeRule } from './remembering';

type PermissionCommand = TypeAmong<typeof permissionCommandSchemas>;

export function makePermissionHandlers(room: WholeRoom): Pick<Handlers, PermissionCommand> {
  return {
    settle(command) {
      return room.approvals.settle(command);
    },
    async revokeRule({ id }) {
      await revokeRule(room.ledger, room.state, id);
    },
    explain({ call, scope }) {
      return room.permissions.explain(call, scope);
    },
    checkSettings() {
      room.permissions.checkSettings();
      return Promise.resolve(undefined);
    },
    async consent(command) {
      const conversation = room.conversations.get(command.scope);
      await recordConsent(room, conversation.agent.type, command);
      await conversation.retry();
    },
  };
}
