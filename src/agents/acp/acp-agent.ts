import type { Disposable } from '../../common/emitter';
import type { Agent, AgentPast, LaunchOptions, PromptBlock, TurnListener } from '../contract';
import type { AgentControls } from '../controls';
import { keepsGate } from '../gate/choices';
import { openGate, type HookHandler } from '../gate/gate';
import { Inspector } from '../inspect/inspector';
import { Subagents } from '../inspect/subagents';
import type { Flag } from '../options/flag';
import { AgentError, type Obstacle } from '../obstacle';
import { AcpPast } from '../past/past';
import type { Program } from '../program';
import { START_LIMIT_MS, within } from '../step';
import { Meter } from '../turn/meter';
import { TurnSlot } from '../turn/turn-slot';
import type { AgentType, Setting } from '../types/agent-type';
import { AgentProcess } from './agent-process';
import { clientOf } from './client';
import { Peer } from './peer';
import { Prompter, type PrompterParts } from './prompter';
import { openSession } from './session';
import { SessionControls } from './session-controls';
import { sessionRequest, type SessionRequest } from './session-request';

const CHOICE_LIMIT_MS = 30_000;

interface Parts extends PrompterParts {
  subagents: Subagents;
}

export class AcpAgent implements Agent {
  readonly ended: Promise<Obstacle | undefined>;
  readonly hearsReasons: boolean;
  readonly insight: Inspector;
  readonly whyNoTools: string | undefined;
  readonly #parts: Parts;
  readonly #setting: Setting;
  readonly #prompter: Prompter;
  #sessionId: string | undefined;

  static async start(
    type: AgentType,
    program: Program,
    options: LaunchOptions,
    flags: Flag[],
  ): Promise<Agent> {
    const { site, instructions, tools } = options;
    const slot = new TurnSlot(site.log);
    let process: AgentProcess | undefined;
    const onHook: HookHandler = async (message, signal) => {
      // A hook has a channel of its own, and must not overtake what the agent said before it.
      await process?.caughtUp();
      return slot.onHook(message, signal);
    };
    const gate = await openGate(type, program, site, onHook, { flags, instructions, tools });

    const controls = new SessionControls((picker, value) => keepsGate(gate, picker, value));
    const meter = new Meter();
    const subagents = new Subagents(type.subagentOf);
    try {
      const client = clientOf(slot, controls, meter, subagents);
      process = await AgentProcess.spawn(gate.program, site, client, tools?.token);
    } catch (error) {
      await gate.close();
      throw error;
    }

    const peer = new Peer(program, options, process);
    const parts = { type, program, options, gate, slot, controls, meter, subagents, process, peer };
    const agent = new AcpAgent(parts);
    try {
      await peer.greet();
    } catch (error) {
      await agent.close();
      throw error;
    }
    controls.acceptImages(peer.greeting.agentCapabilities?.promptCapabilities?.image === true);
    return agent;
  }

  private constructor(parts: Parts) {
    const { type, program, options } = parts;
    this.#parts = parts;
    this.#prompter = new Prompter(parts, () => this.close());
    this.insight = new Inspector(parts.process.tree, parts.subagents);
    this.#setting = { folder: options.site.folder, args: program.args, env: program.env };
    this.whyNoTools = options.tools && type.whyNoTools?.(this.#setting);
    this.hearsReasons = parts.gate.hasHook;
    // In this order, because an agent whose hook has vanished would run calls unasked.
    this.ended = parts.process.ended.finally(() => parts.gate.close());
  }

  get takesTools(): boolean {
    return this.#request.takesTools;
  }

  get hasSystemChannel(): boolean {
    return this.#request.hasSystemChannel;
  }

  get controls(): AgentControls {
    return this.#parts.controls.current;
  }

  get past(): AgentPast {
    return new AcpPast(this.#parts, this.#setting, this.#request);
  }

  onDidChangeControls(listener: () => void): Disposable {
    return this.#parts.controls.changed.on(listener);
  }

  async openSession(
    previous: string | undefined,
    signal: AbortSignal,
    { isFork = false } = {},
  ): Promise<{ sessionId: string; forgotten?: string; warnings: string[] }> {
    const { type, controls, peer } = this.#parts;
    const from = previous === undefined ? undefined : { sessionId: previous, isFork };
    const title = from ? `${isFork ? 'Forking' : 'Reopening'} the session` : 'Opening a session';
    const opened = await peer.step(title, START_LIMIT_MS, signal, (agent) =>
      openSession(agent, this.#request, from, controls),
    );
    this.#sessionId = opened.sessionId;
    return { ...opened, warnings: type.warnings?.(this.#setting) ?? [] };
  }

  async choose(picker: string, value: string): Promise<void> {
    const { program, controls, peer } = this.#parts;
    const sessionId = this.#requireSession();
    const selector = controls.offering(picker, value);
    const change = peer.call((agent) => controls.set(agent, sessionId, selector, value));
    const answered = change.then(() => true);
    if (!(await within(CHOICE_LIMIT_MS, answered))) {
      const message = `${program.title} did not answer the choice of ${selector.name} within ${CHOICE_LIMIT_MS / 1000} seconds.`;
      throw new AgentError({ kind: 'failed', message });
    }
  }

  signIn(methodId: string, signal: AbortSignal): Promise<void> {
    return this.#parts.peer.signIn(methodId, signal);
  }

  prompt(blocks: PromptBlock[], listener: TurnListener, stop: AbortSignal): Promise<string> {
    return this.insight.during(listener, (watched) =>
      this.#prompter.prompt(this.#requireSession(), blocks, watched, stop),
    );
  }

  async close(): Promise<void> {
    await this.#parts.process.close();
    await this.ended;
  }

  get #request(): SessionRequest {
    const { gate, options, peer } = this.#parts;
    return sessionRequest(gate, options, peer.greeting, this.whyNoTools !== undefined);
  }

  #requireSession(): string {
    if (this.#sessionId === undefined) {
      throw new Error('A session must be opened before the first prompt or choice.');
    }
    return this.#sessionId;
  }
}
