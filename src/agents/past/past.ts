import { methods } from '@agentclientprotocol/sdk';
import type { AgentProcess } from '../acp/agent-process';
import type { Peer } from '../acp/peer';
import type { SessionRequest } from '../acp/session-request';
import type { AgentEvent, AgentPast, PastSessions } from '../contract';
import type { Gate } from '../gate/gate';
import { AgentError } from '../obstacle';
import type { Program } from '../program';
import { START_LIMIT_MS, within } from '../step';
import type { TurnSlot } from '../turn/turn-slot';
import type { AgentType, Setting } from '../types/agent-type';
import { askForSessions, newestOf } from './list';
import { Replay } from './replay';

const LAST_UPDATES_MS = 2000;

interface Parts {
  type: AgentType;
  program: Program;
  gate: Gate;
  slot: TurnSlot;
  process: AgentProcess;
  peer: Peer;
}

export class AcpPast implements AgentPast {
  constructor(
    private readonly parts: Parts,
    private readonly setting: Setting,
    private readonly request: SessionRequest,
  ) {}

  async list(signal: AbortSignal): Promise<PastSessions> {
    const { type, program, peer } = this.parts;
    if (this.request.capabilities.sessionCapabilities?.list) {
      return peer.step('Listing the sessions', START_LIMIT_MS, signal, (agent) =>
        askForSessions(agent, this.setting.folder),
      );
    }
    if (type.storedSessions) {
      return newestOf(await type.storedSessions(this.setting, signal));
    }
    const message = `${program.title} cannot list its sessions: it does not offer session/list over ACP.`;
    throw new AgentError({ kind: 'failed', message });
  }

  async read(sessionId: string, signal: AbortSignal): Promise<AgentEvent[]> {
    const { type, program, gate, slot, process, peer } = this.parts;
    const { capabilities, params } = this.request;
    if (!capabilities.loadSession) {
      if (capabilities.sessionCapabilities?.resume) {
        return [];
      }
      const message = `${program.title} lists its sessions, but cannot reopen one.`;
      throw new AgentError({ kind: 'failed', message });
    }
    const replay = new Replay(type, this.setting.folder, gate.mcpServers);
    await slot.overhear(replay, async () => {
      // With the gate's parameters, since an agent may take up unfinished work as it loads.
      await peer.step('Reading the session', START_LIMIT_MS, signal, (agent) =>
        agent.request(methods.agent.session.load, { ...params, sessionId }),
      );
      await within(LAST_UPDATES_MS, process.caughtUp());
    });
    return replay.end();
  }
}
