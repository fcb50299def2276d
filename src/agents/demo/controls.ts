import type {
  AvailableCommand,
  SessionConfigOption,
  SessionUpdate,
} from '@agentclientprotocol/sdk';
import type { Session } from './session';

/** With no model there are no tokens, so the meter counts words, against a round number. */
const CONTEXT_WORDS = 2000;

const OPTIONS = [
  {
    id: 'mode',
    name: 'Mode',
    category: 'mode',
    options: [
      { value: 'act', name: 'Act', description: 'Reads, edits and runs a command' },
      { value: 'plan', name: 'Plan', description: 'Shows its plan, and does nothing' },
    ],
  },
  {
    id: 'model',
    name: 'Model',
    category: 'model',
    options: [
      { value: 'typed', name: 'Script', description: 'Types its lines word by word' },
      { value: 'instant', name: 'Instant script', description: 'Says each line at once' },
    ],
  },
  {
    id: 'effort',
    name: 'Effort',
    category: 'thought_level',
    options: [
      { value: 'low', name: 'Low', description: 'Skips its thought' },
      { value: 'high', name: 'High', description: 'Thinks before it starts' },
    ],
  },
] as const;

export const STATUS: AvailableCommand = {
  name: 'status',
  description: "Show the demo agent's settings and the length of this conversation",
};

/** What has been chosen in one session's pickers. It is the client's job to remember it. */
export class Choices {
  readonly #values = { mode: 'act', model: 'typed', effort: 'high' };

  constructor(presets: Record<string, unknown>) {
    for (const [id, value] of Object.entries(presets)) {
      this.set(id, value);
    }
  }

  get onlyPlans(): boolean {
    return this.#values.mode === 'plan';
  }

  get isInstant(): boolean {
    return this.#values.model === 'instant';
  }

  get thinks(): boolean {
    return this.#values.effort === 'high';
  }

  get configOptions(): SessionConfigOption[] {
    return OPTIONS.map(({ options, ...option }) => ({
      ...option,
      type: 'select',
      options: [...options],
      currentValue: this.#values[option.id],
    }));
  }

  /** Answers whether the value is on offer. */
  set(id: string, value: unknown): boolean {
    const option = OPTIONS.find((each) => each.id === id);
    const choice = option?.options.find((each) => each.value === value);
    if (option && choice) {
      this.#values[option.id] = choice.value;
    }
    return choice !== undefined;
  }

  /** A Markdown list. */
  describe(): string {
    return OPTIONS.map(({ id, name, options }) => {
      const choice = options.find(({ value }) => value === this.#values[id]);
      return `- **${name}:** ${choice?.name ?? ''}`;
    }).join('\n');
  }
}

export function statusOf(session: Session, choices: Choices): string {
  return `${choices.describe()}\n- **Words so far:** ${session.wordCount}`;
}

export function usageOf({ wordCount }: Session): SessionUpdate {
  const used = Math.min(wordCount, CONTEXT_WORDS);
  return { sessionUpdate: 'usage_update', used, size: CONTEXT_WORDS };
}
