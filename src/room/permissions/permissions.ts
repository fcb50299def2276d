import { Emitter, type Disposable } from '../../common/emitter';
import type { Call } from '../../ledger/call';
import type { RememberedRule } from '../../ledger/folds/permissions';
import { classify } from '../../policy/classify';
import { explain } from '../../policy/explain';
import { Files } from '../../policy/files';
import type { Decision, Explanation } from '../../policy/finding';
import { buildPolicy, type Policy } from '../../policy/policy';
import type { Surroundings } from '../../policy/surroundings';
import type { RoomOptions } from '../client';
import { surroundingsOf } from './surroundings';

const SETTING = 'quipu.permissions';

/** A room's rules. They are gathered afresh for each call, so a change applies to the next one. */
export class Permissions {
  readonly #options: RoomOptions;
  readonly #remembered: () => Iterable<RememberedRule>;
  readonly #surroundings: Surroundings;
  readonly #problemsChanged = new Emitter<void>();
  /** By scope, for the present turn of the event loop. */
  readonly #moment = new Map<string, Files>();
  #problems: string[] = [];

  constructor(options: RoomOptions, remembered: () => Iterable<RememberedRule>) {
    this.#options = options;
    this.#remembered = remembered;
    this.#surroundings = surroundingsOf(options);
    this.checkSettings();
  }

  /** As of the last call or `checkSettings`. */
  get problems(): string[] {
    return this.#problems;
  }

  onDidChangeProblems(listener: () => void): Disposable {
    return this.#problemsChanged.on(listener);
  }

  decide(call: Call, scope: string): Promise<Decision> {
    return classify(call, this.#filesFor(scope));
  }

  /**
   * The same for a call that has run unasked. Those come in bursts, and as nothing waits for the
   * verdict, all of one burst share the rules and the places that their patterns name.
   */
  review(call: Call, scope: string): Promise<Decision> {
    const files = this.#moment.get(scope) ?? this.#filesFor(scope);
    if (this.#moment.size === 0) {
      setImmediate(() => this.#moment.clear());
    }
    this.#moment.set(scope, files);
    return classify(call, files);
  }

  explain(text: string, scope?: string): Promise<Explanation> {
    return explain(text, this.#policyFor(scope), this.#surroundings);
  }

  checkSettings(): void {
    this.#policyFor(undefined);
  }

  #filesFor(scope: string): Files {
    return new Files(this.#policyFor(scope), this.#surroundings);
  }

  #policyFor(scope: string | undefined): Policy {
    const { setting, repositorySettings } = this.#options;
    const policy = buildPolicy({
      user: orError(() => setting(SETTING)),
      repository: [orError(() => repositorySettings(SETTING))].flat(),
      remembered: [...this.#remembered()].filter((rule) => (rule.scope ?? scope) === scope),
    });
    if (policy.problems.join() !== this.#problems.join()) {
      this.#problems = policy.problems;
      this.#problemsChanged.emit();
    }
    return policy;
  }
}

function orError(read: () => unknown): unknown {
  try {
    return read();
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}
