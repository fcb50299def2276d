import type { Address } from '../rooms/address';
import type { LocatedAgent } from '../rooms/agents';
import { showError } from '../show-error';
import { companionsOf, isShell, partyOf } from './party';
import type { Terminals } from './terminals';

/** Starts and stops agents of either kind: the room has the processes, and the window the shells. */
export class Lifecycle {
  constructor(private readonly terminals: Terminals) {}

  /** One that has failed counts: it has not been put away. */
  isStarted(located: LocatedAgent): boolean {
    return this.terminals.presenceOf(located) !== 'stopped';
  }

  /** Answers with the agent's conversation, unless it is a shell. Its shell companions start too. */
  async start(located: LocatedAgent): Promise<Address | undefined> {
    const { room, agent } = located;
    if (!this.isStarted(located)) {
      for (const companion of companionsOf(located).filter(isShell)) {
        this.terminals.start(companion).catch(showError);
      }
    }
    if (isShell(located)) {
      await this.terminals.start(located);
      return undefined;
    }
    const client = await room.open();
    const { scope } = await client.run({ type: 'startAgent', agent: agent.id });
    return { room: room.id, scope };
  }

  async restart(located: LocatedAgent, { isFresh = false } = {}): Promise<Address | undefined> {
    const { room, agent } = located;
    if (isShell(located)) {
      this.terminals.stop(agent.id);
      await this.terminals.start(located);
      return undefined;
    }
    const client = await room.open();
    const { scope } = await client.run({ type: 'restartAgent', agent: agent.id, isFresh });
    return { room: room.id, scope };
  }

  /** With its companions. */
  async deactivate(located: LocatedAgent): Promise<void> {
    for (const { agent } of partyOf(located).filter(isShell)) {
      this.terminals.stop(agent.id);
    }
    const client = await located.room.open();
    await client.run({ type: 'deactivateAgent', agent: located.agent.id });
  }

  /** With its companions. Their terminals close when the room no longer has them. */
  async remove({ room, agent }: LocatedAgent, movedTo?: string): Promise<void> {
    const client = await room.open();
    await client.run({ type: 'removeAgent', agent: agent.id, movedTo });
  }
}
