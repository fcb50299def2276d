import { Serial } from '../../common/serial';
import type { TypeAmong } from '../command-type';
import type { Handlers } from '../commands';
import { agentOf } from '../team/lookup';
import type { WholeRoom } from '../whole-room';
import { listCheckpoints, removeCheckpoint, setCheckpoint } from './checkpoints';
import type { frontierCommandSchemas } from './commands';
import { handOver, previewHandOver } from './hand-over';
import { previewRewind, rewind } from './rewind';

type FrontierCommand = TypeAmong<typeof frontierCommandSchemas>;

export function makeFrontierHandlers(room: WholeRoom): Pick<Handlers, FrontierCommand> {
  const { ledger, state } = room;
  // Each of these decides by what the one before it has recorded.
  const changes = new Serial();
  function change<Value>(scope: string, task: () => Promise<Value>): Promise<Value> {
    agentOf(state, scope);
    return changes.run(task);
  }
  return {
    previewRewind: (command) => previewRewind(room, command),
    rewind: (command) => change(command.scope, () => rewind(room, command)),
    async checkpoint(command) {
      await change(command.scope, () => setCheckpoint(ledger, command));
    },
    async removeCheckpoint(command) {
      await change(command.scope, () => removeCheckpoint(ledger, command));
    },
    async listCheckpoints({ scope }) {
      return { checkpoints: await listCheckpoints(ledger.store, scope) };
    },
    previewHandOver: ({ scope }) => previewHandOver(room, scope),
    handOver: async (command) => ({ scope: await handOver(room, command) }),
  };
}
