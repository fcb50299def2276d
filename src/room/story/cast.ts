import { oneLine } from '../../common/text';
import { nameOf } from '../../ledger/folds/actor';
import { nameGuest } from '../../ledger/folds/guest-words';
import { signerOf } from '../../ledger/members/roles';
import { memberName, type Roster } from '../../ledger/members/roster';
import { shortFingerprint, tidyName } from '../../ledger/members/wording';
import { membershipOf } from '../../ledger/members/trusted-store';
import { readEntries } from '../../ledger/reader';
import { understand, type Entry } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { OWNER, QUIPU } from '../authors';

type Signed = Pick<Entry, 'actor' | 'synced'>;

/** An agent that has been given a name, here or by the member that hosts it. */
interface Named extends Signed {
  id: string;
  name: string;
}

/**
 * What the story calls everyone. Each member's agents have names of their own, always followed by
 * the member's, so that nothing synced can rename anyone here or pass for them.
 */
export class Cast {
  readonly #agents: Map<string, Named>;

  private constructor(
    agents: Named[],
    /** Also of a shared room that has been left. */
    readonly roster: Roster | undefined,
    private readonly owner: string,
  ) {
    this.#agents = new Map(agents.map((agent) => [keyOf(agent, agent.id), agent]));
  }

  static async load(store: Store, owner?: string): Promise<Cast> {
    return Cast.of(await readIdentities(store), (await membershipOf(store))?.roster, owner);
  }

  /** `identities` are those of `readIdentities`. */
  static of(identities: Entry[], roster?: Roster, owner = 'Owner'): Cast {
    const agents = identities
      .flatMap((entry) => understand(entry) ?? [])
      .filter((record) => record.verb === 'agent.identity')
      .map(({ actor, synced, patch: { id, name } }) => ({ actor, synced, id, name }));
    return new Cast(agents, roster, owner);
  }

  /** Each agent that the room has ever had, under its latest name. */
  get agents(): { id: string; name: string }[] {
    return [...this.#agents.values()].map((each) => ({
      id: each.id,
      name: this.in(each, each.id),
    }));
  }

  /** Of the owner, the agents and the members. */
  get names(): string[] {
    const { members = [], removed = [] } = this.roster ?? {};
    const named = [...this.agents, ...members.values(), ...removed.values()];
    return [this.owner, ...named.map(({ name }) => name)];
  }

  /** The length of the longest name, to align columns by. */
  get width(): number {
    return this.names.reduce((most, name) => Math.max(most, name.length), 0);
  }

  authorOf(entry: Entry): string {
    if (entry.unverified) {
      return this.#nameHome(signerOf(entry));
    }
    const record = entry.verb === 'channel.message' ? understand(entry) : undefined;
    const speaker = record?.verb === 'channel.message' ? record.patch.speaker : undefined;
    if (speaker) {
      return entry.synced
        ? nameGuest({ ...speaker, name: tidyName(speaker.name) }, this.#nameHome(signerOf(entry)))
        : nameGuest(speaker);
    }
    const id = nameOf(entry.actor);
    return this.in(entry, id, entry.synced ? id : entry.actor);
  }

  /** Someone whom a record names by id, among those of the record's own home. */
  in(record: Signed, id: string, fallback = id): string {
    if (id === OWNER.name) {
      return record.synced ? this.#nameHome(signerOf(record)) : this.owner;
    }
    const name = id === QUIPU.name ? 'Quipu' : this.#agents.get(keyOf(record, id))?.name;
    return this.#placed(record, oneLine(name ?? fallback));
  }

  #placed(record: Signed, name: string): string {
    return record.synced ? `${tidyName(name)} (${this.#nameHome(signerOf(record))})` : name;
  }

  /** What a newcomer calls itself is not used until the founder has confirmed it. */
  #nameHome(home: string): string {
    const name = memberName(this.roster, home);
    if (name === undefined) {
      const kind = this.roster?.waiting.has(home) ? 'Newcomer' : 'Unknown key';
      return `${kind} ${shortFingerprint(home)}`;
    }
    const isTaken = [OWNER.name, QUIPU.name, 'you'].includes(name.toLowerCase());
    return isTaken ? `${name} ${shortFingerprint(home)}` : name;
  }
}

export function readIdentities(store: Store): Promise<Entry[]> {
  return readEntries(store, { verbs: ['agent.identity'] });
}

function keyOf(record: Signed, id: string): string {
  return JSON.stringify([record.synced ? signerOf(record) : '', id]);
}
