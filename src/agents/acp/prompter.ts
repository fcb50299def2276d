import { methods } from '@agentclientprotocol/sdk';
import type { LaunchOptions, PromptBlock, TurnListener } from '../contract';
import type { Gate } from '../gate/gate';
import { AgentError } from '../obstacle';
import type { Program } from '../program';
import { unlessAborted, within } from '../step';
import type { Meter } from '../turn/meter';
import { Turn } from '../turn/turn';
import type { TurnSlot } from '../turn/turn-slot';
import type { AgentType } from '../types/agent-type';
import type { AgentProcess } from './agent-process';
import { checked, promptAnswerSchema } from './answers';
import { contentOf } from './content';
import { withoutMentions } from './mentions';
import type { Peer } from './peer';
import type { SessionControls } from './session-controls';

const LAST_USAGE_MS = 200;
const CANCEL_LIMIT_MS = 4000;

export interface PrompterParts {
  type: AgentType;
  program: Program;
  options: LaunchOptions;
  gate: Gate;
  slot: TurnSlot;
  controls: SessionControls;
  meter: Meter;
  process: AgentProcess;
  peer: Peer;
}

/** Sends an agent its prompts, and stops a turn by force if asking is not enough. */
export class Prompter {
  readonly #parts: PrompterParts;
  readonly #closeAgent: () => Promise<void>;
  readonly #unfinishedCalls = new Set<string>();

  constructor(parts: PrompterParts, closeAgent: () => Promise<void>) {
    this.#parts = parts;
    this.#closeAgent = closeAgent;
  }

  async prompt(
    sessionId: string,
    given: PromptBlock[],
    listener: TurnListener,
    stop: AbortSignal,
  ): Promise<string> {
    const { type, program, options, gate, slot, controls, meter, process } = this.#parts;
    const { folder } = options.site;
    const blocks = type.readsMentions ? await withoutMentions(given, folder) : given;
    if (stop.aborted) {
      return 'cancelled';
    }
    const hasImage = blocks.some((block) => typeof block !== 'string' && block.type === 'image');
    if (hasImage && !controls.current.acceptsImages) {
      const message = `${program.title} does not accept images. Send the message without them.`;
      throw new AgentError({ kind: 'failed', message });
    }

    const turn = new Turn(type, folder, listener, this.#unfinishedCalls, gate.mcpServers, blocks);
    return meter.during(listener, async () => {
      const stopReason = await slot.hold(turn, () => this.#run(sessionId, blocks, turn, stop));
      // The turn's last usage may be just behind its answer.
      await within(LAST_USAGE_MS, process.caughtUp());
      return stopReason;
    });
  }

  async #run(
    sessionId: string,
    blocks: PromptBlock[],
    turn: Turn,
    stop: AbortSignal,
  ): Promise<string> {
    const { type, peer } = this.#parts;
    const prompt = blocks.map((block) => contentOf(block, type));
    const answer = peer.call((agent) =>
      agent.request(methods.agent.session.prompt, { sessionId, prompt }),
    );
    try {
      const { stopReason } = checked(promptAnswerSchema, await unlessAborted(answer, stop));
      // Codex ends its turn with `cancelled` after a denial, although nobody stopped it.
      return stopReason === 'cancelled' && turn.hasDenial ? 'end_turn' : stopReason;
    } catch (error) {
      if (error !== stop.reason) {
        throw error;
      }
      await this.#cancel(sessionId, turn, answer);
      return 'cancelled';
    }
  }

  async #cancel(sessionId: string, turn: Turn, answer: Promise<unknown>): Promise<void> {
    const { program, options, peer } = this.#parts;
    // ACP wants the cancellation first, and then the answers to the open requests.
    const sent = peer.call((agent) => agent.notify(methods.agent.session.cancel, { sessionId }));
    turn.withdraw();
    const obeyed = await within(CANCEL_LIMIT_MS, Promise.allSettled([sent, answer]));
    if (!obeyed) {
      options.site.log.warn(`${program.title} did not stop when asked, so Quipu ended it.`);
    }
    // An agent may answer `cancelled` and leave its command running in the background.
    if (!obeyed || turn.hasRunningCommand) {
      await this.#closeAgent();
    }
  }
}
