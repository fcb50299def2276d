import { Emitter, type Disposable } from '../../common/emitter';
import type { Call } from '../../ledger/call';
import type { Speaker } from '../../ledger/discord-patches';
import { nameGuest } from '../../ledger/folds/guest-words';
import type { RememberedRule } from '../../ledger/folds/permissions';
import { explain } from '../../policy/explain';
import type { Decision, Explanation, Finding } from '../../policy/finding';
import { underGrant, type Grant } from '../../policy/grant';
import { forGuest } from '../../policy/guest';
import { buildPolicy, type Policy } from '../../policy/policy';
import {
  classifyFrom,
  standpointsOf,
  type Standpoints,
  type Workplace,
} from '../../policy/standpoints';
import type { Surroundings } from '../../policy/surroundings';
import type { RoomOptions } from '../client';
import { withholdingSecrets } from '../secrets';
import { serverEnvironments } from '../settings';
import { surroundingsOf } from './surroundings';

const SETTING = 'quipu.permissions';
/** In the place of a scope. */
const EVERYONE = '';

/** What the rules need to know of a room, besides its settings. */
interface RoomFacts {
  remembered: () => Iterable<RememberedRule>;
  workplaceOf: (scope: string) => Workplace;
}

/** A room's rules. They are gathered afresh for each call, so a change applies to the next one. */
export class Permissions {
  readonly #options: RoomOptions;
  readonly #room: RoomFacts;
  readonly #surroundings: Surroundings;
  readonly #problemsChanged = new Emitter<void>();
  /** By scope, for the present turn of the event loop. */
  readonly #moment = new Map<string, Standpoints>();
  readonly #grants = new Map<string, Grant>();
  #problems: string[] = [];

  constructor(options: RoomOptions, room: RoomFacts) {
    this.#options = options;
    this.#room = room;
    this.#surroundings = surroundingsOf({ ...options, env: withholdingSecrets(options)() });
    this.checkSettings();
  }

  /** As of the last call or `checkSettings`. */
  get problems(): string[] {
    return this.#problems;
  }

  /** What `~` stands for in a rule. */
  get userHome(): string {
    return this.#surroundings.home;
  }

  onDidChangeProblems(listener: () => void): Disposable {
    return this.#problemsChanged.on(listener);
  }

  /** Gives a conversation the tools of a knot, for as long as its run lasts. None is no limit. */
  grant(scope: string, grant: Grant | undefined): void {
    if (grant && grant.tools.length > 0) {
      this.#grants.set(scope, grant);
    } else {
      this.#grants.delete(scope);
    }
  }

  /** `guest` is whoever the turn goes back to, if that is not the owner. */
  async decide(call: Call, scope: string, guest?: Speaker): Promise<Decision> {
    return decideFrom(this.#standpointsFor(scope, call, guest), call, guest);
  }

  /**
   * The same for a call that has run unasked. Those come in bursts, and as nothing waits for the
   * verdict, all of one burst share the rules and the places that their patterns name.
   */
  review(call: Call, scope: string, guest?: Speaker): Promise<Decision> {
    const standpoints = this.#forNow(`${scope} ${call.kind} ${guest?.id}`, () =>
      this.#standpointsFor(scope, call, guest),
    );
    return decideFrom(standpoints, call, guest);
  }

  /** The same for a call of an imported session, which ran in no conversation. */
  reviewAt(call: Call, workplace: Workplace): Promise<Decision> {
    const standpoints = this.#forNow(JSON.stringify(workplace), () =>
      this.#standpointsAt(workplace),
    );
    return classifyFrom(standpoints, call);
  }

  /** Whether the rules deny reading a file, as they read from the room or any of these folders. */
  hides(file: string, folders: () => string[]): boolean {
    const standpoints = this.#forNow(EVERYONE, () => {
      const bounds = folders().map((folder) => ({ folder, isFloor: true }));
      const workplace = { folder: this.#options.folder, bounds };
      return this.#standpointsAt(workplace);
    });
    return standpoints.some((files) => files.restriction('Read', file)?.verdict === 'deny');
  }

  /** The deny or ask rule, if any, that holds for editing a file of the room's own folder. */
  onEditing(file: string): Finding | undefined {
    const [files] = this.#forNow('room folder', () => {
      const workplace = { folder: this.#options.folder, bounds: [] };
      return this.#standpointsAt(workplace);
    });
    return files.restriction('Edit', file);
  }

  async explain(text: string, scope?: string): Promise<Explanation> {
    return explain(text, this.#standpointsFor(scope));
  }

  checkSettings(): void {
    this.#policyFor(undefined);
  }

  #forNow(key: string, gather: () => Standpoints): Standpoints {
    const standpoints = this.#moment.get(key) ?? gather();
    if (this.#moment.size === 0) {
      setImmediate(() => this.#moment.clear());
    }
    this.#moment.set(key, standpoints);
    return standpoints;
  }

  #standpointsFor(scope: string | undefined, call?: Call, guest?: Speaker): Standpoints {
    const { folder } = this.#options;
    const workplace = scope === undefined ? { folder, bounds: [] } : this.#room.workplaceOf(scope);
    const policy = { ...this.#policyFor(scope), isConfined: guest !== undefined };
    const grant = this.#grants.get(scope ?? EVERYONE);
    const rules = grant && call ? underGrant(policy, grant, call.kind) : policy;
    return this.#standpointsAt(workplace, rules);
  }

  #standpointsAt(workplace: Workplace, policy = this.#policyFor(undefined)): Standpoints {
    const environments = [...this.#surroundings.environments, ...serverEnvironments(this.#options)];
    return standpointsOf(policy, { ...this.#surroundings, environments }, workplace);
  }

  #policyFor(scope: string | undefined): Policy {
    const { setting, repositorySettings } = this.#options;
    const policy = buildPolicy({
      user: orError(() => setting(SETTING)),
      repository: [orError(() => repositorySettings(SETTING))].flat(),
      remembered: [...this.#room.remembered()].filter((rule) => (rule.scope ?? scope) === scope),
    });
    if (policy.problems.join() !== this.#problems.join()) {
      this.#problems = policy.problems;
      this.#problemsChanged.emit();
    }
    return policy;
  }
}

async function decideFrom(
  standpoints: Standpoints,
  call: Call,
  guest: Speaker | undefined,
): Promise<Decision> {
  const decision = await classifyFrom(standpoints, call);
  return guest ? forGuest(decision, call, nameGuest(guest)) : decision;
}

function orError(read: () => unknown): unknown {
  try {
    return read();
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}
