import { messageOf } from '../../common/errors';
import { SHELL_TYPE } from '../../ledger/shell-type';
import type { CommandOf } from '../../room/commands';
import type { Inspection, ListedProcess, ServerList, ToolList } from '../../room/inspect/commands';
import type { LocatedAgent } from '../rooms/agents';
import type { Terminals } from '../team/terminals';

const POLL_MS = 1000;
/** Listing processes is slow on Windows and on a busy machine, and is then done less often. */
const REST_PER_WORK = 4;

/** All that is known of one agent, kept current for as long as someone looks. */
export class Monitor {
  inspection: Inspection | undefined;
  /** Why the latest look failed. */
  trouble: string | undefined;
  servers: ServerList | undefined;
  readonly #tools = new Map<string, { list?: ToolList }>();
  #timer: NodeJS.Timeout | undefined;
  /** Counts each pause and resumption, so that an answer from before one is dropped. */
  #round = 0;

  constructor(
    readonly located: LocatedAgent,
    private readonly terminals: Terminals,
    private readonly onChange: () => void,
  ) {}

  get isShell(): boolean {
    return this.located.agent.type === SHELL_TYPE;
  }

  resume(): void {
    this.pause();
    void this.#poll(this.#round);
    if (!this.isShell) {
      void this.#listServers(this.#round);
    }
  }

  pause(): void {
    clearTimeout(this.#timer);
    this.#round++;
  }

  /** Absent until it is asked for, and without `list` until the answer has come. */
  toolsOf(server: string): { list?: ToolList } | undefined {
    return this.#tools.get(server);
  }

  async listTools(server: string, consent?: string): Promise<void> {
    if (this.#tools.has(server) && !this.#tools.get(server)?.list) {
      return;
    }
    const request: { list?: ToolList } = {};
    this.#tools.set(server, request);
    try {
      const client = await this.located.room.open();
      this.onChange();
      const agent = this.located.agent.id;
      request.list = await client.run({ type: 'listServerTools', agent, server, consent });
    } catch (error) {
      request.list = { outcome: 'failed', reason: messageOf(error) };
    }
    this.onChange();
  }

  forgetTools(): void {
    this.#tools.clear();
  }

  async terminate({ pid, started }: ListedProcess): Promise<void> {
    const client = await this.located.room.open();
    await client.run({ type: 'terminateProcess', ...(await this.#subject()), pid, started });
  }

  async #poll(round: number): Promise<void> {
    const start = performance.now();
    let inspection: Inspection | undefined;
    let trouble: string | undefined;
    try {
      const client = await this.located.room.open();
      inspection = await client.run({ type: 'inspectAgent', ...(await this.#subject()) });
    } catch (error) {
      trouble = messageOf(error);
    }
    if (round === this.#round) {
      this.inspection = inspection;
      this.trouble = trouble;
      const rest = Math.max(POLL_MS, (performance.now() - start) * REST_PER_WORK);
      this.#timer = setTimeout(() => void this.#poll(round), Math.min(rest, 10 * POLL_MS));
      this.onChange();
    }
  }

  async #listServers(round: number): Promise<void> {
    let servers: ServerList;
    try {
      const client = await this.located.room.open();
      servers = await client.run({ type: 'listServers', agent: this.located.agent.id });
    } catch (error) {
      servers = { servers: [], trouble: messageOf(error) };
    }
    if (round === this.#round) {
      this.servers = servers;
      this.onChange();
    }
  }

  async #subject(): Promise<Pick<CommandOf<'inspectAgent'>, 'agent' | 'shell'>> {
    const terminal = this.terminals.of(this.located);
    // Once the shell has exited, its id may be another process's.
    const shell = terminal?.exitStatus ? undefined : await terminal?.processId;
    return { agent: this.located.agent.id, shell: shell && shell > 1 ? shell : undefined };
  }
}
