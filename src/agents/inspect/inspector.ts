import type { TurnListener } from '../contract';
import type { ProcessTree } from '../process/tree';
import { CommandSpans } from './command-spans';
import type { ListedProcess, Insight, Subagent } from './insight';
import { processesOfAgent } from './processes';
import type { Subagents } from './subagents';

/** Watches the turns of one agent process, to know what it has started. */
export class Inspector implements Insight {
  readonly #tree: Pick<ProcessTree, 'pid' | 'below'>;
  readonly #subagents: Subagents;
  readonly #spans = new CommandSpans();

  constructor(tree: Pick<ProcessTree, 'pid' | 'below'>, subagents: Subagents) {
    this.#tree = tree;
    this.#subagents = subagents;
  }

  get subagents(): Subagent[] {
    return this.#subagents.all;
  }

  async processes(): Promise<ListedProcess[]> {
    return processesOfAgent(this.#tree.pid, await this.#tree.below(), this.#spans.all);
  }

  async hasRunningCommand(): Promise<boolean> {
    return this.#spans.all.length > 0 && (await this.processes()).some(({ isHelper }) => !isHelper);
  }

  async during<Value>(
    listener: TurnListener,
    run: (watched: TurnListener) => Promise<Value>,
  ): Promise<Value> {
    this.#subagents.beginTurn();
    try {
      return await this.#spans.during(listener, run);
    } finally {
      this.#subagents.endTurn();
    }
  }
}
