import * as z from 'zod';
import type { SettingSources } from '../settings';
import type { Party } from './party';

const SETTING = 'quipu.permissions';

/** No rule has this shape, so the holder reports it, and denies every call as it would for its own. */
const UNREADABLE = '(the deny list of another window or command is not a list of rules)';

const denyingSchema = z.looseObject({ deny: z.array(z.unknown()).default([]) });

/** The deny rules of a process's own settings: the user's and the repository's. */
export function denialsIn(sources: SettingSources): string[] {
  return [sources.setting(SETTING), ...sources.repositorySettings(SETTING)]
    .flatMap((raw) => denyingSchema.safeParse(raw ?? {}).data?.deny ?? [UNREADABLE])
    .map((rule) => (typeof rule === 'string' ? rule : UNREADABLE));
}

/**
 * The holder's settings are the ones that count, but deny is a floor: it must not give way because
 * another process opened the room first. So the deny rules of each client add to the holder's.
 */
export class ClientDenials {
  readonly #rules = new Map<Party, string[]>();
  readonly #departedWindows = new Set<Party>();

  constructor(private readonly own: SettingSources) {}

  /** The holder's own setting, with its clients' deny rules added. */
  readonly setting = (key: string): unknown => {
    const raw = this.own.setting(key);
    const lent = key === SETTING ? [...this.#rules.values()].flat() : [];
    // A malformed setting denies everything as it is.
    const permissions = lent.length > 0 && denyingSchema.safeParse(raw ?? {}).data;
    if (!permissions) {
      return raw;
    }
    const known = denialsIn(this.own);
    const added = new Set(lent.filter((rule) => !known.includes(rule)));
    return { ...permissions, deny: [...permissions.deny, ...added] };
  };

  set(client: Party, rules: string[]): void {
    if (client.kind === 'window') {
      this.#departedWindows.forEach((window) => this.#rules.delete(window));
      this.#departedWindows.clear();
    }
    this.#rules.set(client, rules);
  }

  /** A window's turns run on while it reloads, so its rules last until a window sends new ones. */
  release(client: Party): void {
    if (client.kind === 'window') {
      this.#departedWindows.add(client);
    } else {
      this.#rules.delete(client);
    }
  }
}
