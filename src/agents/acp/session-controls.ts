import { isDeepStrictEqual } from 'node:util';
import { methods, type ClientContext } from '@agentclientprotocol/sdk';
import { Emitter } from '../../common/emitter';
import type { AgentControls, Picker } from '../controls';
import { selectorsOf, settingsSchema, type Selector } from './settings';
import type { Update } from './updates';

const SET_MODEL = 'session/set_model';
const ORDER: Picker['kind'][] = ['mode', 'model', 'effort', 'other'];

/** Whether the agent's gate holds with this value chosen. */
export type ChoiceFilter = (picker: Picker, value: string) => boolean;

/** Keeps the agent's latest word on its pickers and commands, whether or not a turn is running. */
export class SessionControls {
  readonly changed = new Emitter<void>();
  readonly #keepsGate: ChoiceFilter;
  #selectors: Selector[] = [];
  #current: AgentControls = { pickers: [], commands: [], acceptsImages: false };

  constructor(keepsGate: ChoiceFilter) {
    this.#keepsGate = keepsGate;
  }

  get current(): AgentControls {
    return this.#current;
  }

  /** The picker of the mode, with all that the agent offers. */
  get mode(): Selector | undefined {
    return this.#selectors.find(({ kind }) => kind === 'mode');
  }

  get model(): Selector | undefined {
    return this.#selectors.find(({ kind }) => kind === 'model');
  }

  acceptImages(acceptsImages: boolean): void {
    this.#publish({ acceptsImages });
  }

  /** Takes in the answer that opened a session. What it leaves out stays as it was announced. */
  onAnswer(answer: unknown): void {
    const settings = settingsSchema.parse(answer);
    const known = (via: Selector['via']): Selector[] =>
      this.#selectors.filter((selector) => selector.via === via);
    this.#select(
      selectorsOf({
        configOptions: settings.configOptions ?? known('option'),
        modes: settings.modes ?? known('mode')[0],
        models: settings.models ?? known('model')[0],
      }),
    );
  }

  onUpdate(update: Update): void {
    if (update.sessionUpdate === 'available_commands_update') {
      this.#publish({ commands: update.availableCommands });
    } else if (update.sessionUpdate === 'config_option_update') {
      this.onAnswer(update);
    } else if (update.sessionUpdate === 'current_mode_update') {
      this.#note(this.mode?.id, update.currentModeId);
    }
  }

  /** The picker with this id. Throws unless it offers `value` to the owner. */
  offering(id: string, value: string): Selector {
    const selector = this.#selectors.find((each) => each.id === id);
    if (!selector) {
      throw new Error(`The agent offers no choice of "${id}".`);
    }
    if (!selector.choices.some((choice) => choice.value === value)) {
      throw new Error(`The agent does not offer "${value}" for ${selector.name}.`);
    }
    if (!this.#keepsGate(selector, value)) {
      throw new Error(`With "${value}" for ${selector.name}, calls could pass Quipu unjudged.`);
    }
    return selector;
  }

  async set(
    agent: ClientContext,
    sessionId: string,
    { via, id }: Selector,
    value: string,
  ): Promise<void> {
    if (via === 'option') {
      const change = { sessionId, configId: id, value };
      const answer = await agent.request(methods.agent.session.setConfigOption, change);
      // The answer has the last word, since one choice can change the others, or be adjusted.
      if (settingsSchema.parse(answer).configOptions?.length) {
        this.onAnswer(answer);
        return;
      }
    } else if (via === 'mode') {
      await agent.request(methods.agent.session.setMode, { sessionId, modeId: value });
    } else {
      await agent.request(SET_MODEL, { sessionId, modelId: value });
    }
    this.#note(id, value);
  }

  #note(id: string | undefined, current: string): void {
    this.#select(this.#selectors.map((each) => (each.id === id ? { ...each, current } : each)));
  }

  #select(selectors: Selector[]): void {
    this.#selectors = selectors;
    const pickers = selectors
      .map((selector) => this.#pickerOf(selector))
      .filter(isWorthShowing)
      .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
    this.#publish({ pickers });
  }

  #pickerOf(selector: Selector): Picker {
    const { id, kind, name, current } = selector;
    const choices = selector.choices.filter(({ value }) => this.#keepsGate(selector, value));
    return { id, kind, name, current, choices };
  }

  #publish(change: Partial<AgentControls>): void {
    const next = { ...this.#current, ...change };
    if (!isDeepStrictEqual(next, this.#current)) {
      this.#current = next;
      this.changed.emit();
    }
  }
}

/** A picker with nothing else to choose is noise, unless it tells which model answers. */
function isWorthShowing({ kind, current, choices }: Picker): boolean {
  return choices.some(({ value }) => kind === 'model' || value !== current);
}
