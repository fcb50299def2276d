import { groupBy } from '../../common/group-by';
import { compare } from '../folds/order';
import { readEntries } from '../reader';
import type { Entry } from '../record';
import type { Store } from '../store';
import type { Membership } from './members';
import { signerOf } from './roles';
import { isOpening, isSealedBy, OPENING_VERBS, rootsOf } from './roots';
import { memberName } from './roster';

/** The host of what was begun in this very store. No synced record is of it, under whatever key. */
const HERE = 'here';

/** A conversation that was opened elsewhere and imported is this home's once it has gone on here. */
const HOSTING_VERBS = ['channel.message', 'turn.prompted'];

interface Known {
  /** Undefined while no record that begins it has arrived. */
  host: Promise<string | undefined>;
  /** The homes whose records have been judged by it. */
  signers: Set<string>;
}

/** Finds which home hosts a conversation or an artifact, under one roster, and remembers it. */
export class Hosts {
  readonly #known = new Map<string, Known>();

  constructor(
    private readonly store: Store,
    private readonly membership: Membership,
    readonly edition: number,
  ) {}

  /** Those of the synced entries that lie in what another home hosts. */
  async intruders(entries: Entry[]): Promise<Set<Entry>> {
    const placed = entries.map((entry) => ({ entry, roots: rootsOf(entry) }));
    const roots = [...new Set(placed.flatMap((each) => each.roots))];
    this.#lookUp(roots.filter((root) => !this.#known.has(root)));
    for (const { entry, roots: own } of placed) {
      own.forEach((root) => this.#known.get(root)?.signers.add(signerOf(entry)));
    }
    const hosts = new Map(
      await Promise.all(roots.map(async (root) => [root, await this.#hostOf(root)] as const)),
    );
    const intruding = placed.filter(({ entry, roots: own }) =>
      own.some((root) => !welcomes(hosts.get(root), signerOf(entry))),
    );
    return new Set(intruding.map(({ entry }) => entry));
  }

  /** Takes in entries that were just stored. Answers whether they overturn an earlier judgement. */
  async revise(added: Entry[]): Promise<boolean> {
    const roots = new Set(added.flatMap(claimsOf).filter((root) => this.#known.has(root)));
    const earlier = [...roots].map((root) => ({ root, ...this.#known.get(root) }));
    this.#lookUp([...roots]);
    const overturned = earlier.map(async ({ root, host, signers = [] }) => {
      const [before, now] = await Promise.all([host, this.#hostOf(root)]);
      return [...signers].some((signer) => welcomes(before, signer) !== welcomes(now, signer));
    });
    return (await Promise.all(overturned)).includes(true);
  }

  async #hostOf(root: string): Promise<string | undefined> {
    return this.#known.get(root)?.host;
  }

  #lookUp(roots: string[]): void {
    if (roots.length === 0) {
      return;
    }
    const claims = readEntries(this.store, { artifacts: roots, verbs: OPENING_VERBS }).then(
      (entries) => groupBy(entries.filter(isOpening), ({ target }) => target.artifact),
    );
    for (const root of roots) {
      const host = claims.then((byRoot) => this.#decide(root, byRoot.get(root) ?? []));
      this.#known.set(root, { host, signers: this.#known.get(root)?.signers ?? new Set() });
    }
  }

  async #decide(root: string, claims: Entry[]): Promise<string | undefined> {
    const isHere = claims.some(({ imported }) => !imported) || (await this.#goesOnHere(root));
    return isHere ? HERE : hostAmong(root, claims, this.membership);
  }

  async #goesOnHere(root: string): Promise<boolean> {
    if (!root.startsWith('scope:')) {
      return false;
    }
    const filter = { channel: root.slice('scope:'.length), home: this.membership.home };
    return (await this.store.query({ ...filter, verbs: HOSTING_VERBS, limit: 1 })).length > 0;
  }
}

/**
 * The home whose seal the id bears, else a member before anyone else, else the earliest. A stranger
 * claims nothing, unless the owner has imported its record.
 */
function hostAmong(root: string, claims: Entry[], { roster }: Membership): string | undefined {
  const counts = (claim: Entry): boolean =>
    memberName(roster, signerOf(claim)) !== undefined || !claim.synced || !!claim.importedFirst;
  const homes = claims.filter(counts).sort(compare).map(signerOf);
  return (
    homes.find((home) => isSealedBy(root, home)) ??
    homes.find((home) => roster.members.has(home)) ??
    homes[0]
  );
}

/** A message of this home's claims its conversation too. */
function claimsOf(entry: Entry): string[] {
  if (!isOpening(entry)) {
    return [];
  }
  return entry.imported ? [entry.target.artifact] : rootsOf(entry);
}

function welcomes(host: string | undefined, signer: string): boolean {
  return host === undefined || host === signer;
}
