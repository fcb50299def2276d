import { messageOf } from '../../common/errors';
import type { AgentHost } from '../agent-host';
import type { RoomParts } from '../parts';
import { preference } from '../team/preferences';

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Ends the process of an agent that has had nothing to do for a while. */
export class Dozer {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: RoomParts,
    private readonly host: AgentHost,
    private readonly hasTurn: () => boolean,
  ) {}

  /** A command that the agent left running would end with it, so that puts the doze off. */
  async dozeIfIdle(): Promise<void> {
    await this.host.doze(async ({ agent }) => {
      const isBusy = await agent.insight.hasRunningCommand().catch((error: unknown) => {
        this.parts.log.warn(`Cannot list the processes of an idle agent: ${messageOf(error)}`);
        return true;
      });
      return !isBusy && !this.hasTurn();
    });
    this.restart();
  }

  /** Begins the wait anew. */
  restart(): void {
    this.cancel();
    const minutes = this.host.session ? preference(this.parts, 'quipu.idleMinutes') : 0;
    if (minutes > 0) {
      const delay = Math.min(minutes * 60_000, LONGEST_TIMER_MS);
      this.#timer = setTimeout(() => void this.dozeIfIdle(), delay).unref();
    }
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }
}
