import { canonicalJson, sha256 } from '../ledger/hash';
import type { Ledger, Statement } from '../ledger/ledger';
import { readLatest } from '../ledger/reader';
import { ROOM_CHANNEL, type Hash, type Interaction } from '../ledger/record';
import { pathBelow } from '../policy/path-below';
import { OWNER } from '../room/authors';
import { realPath } from '../room/permissions/real-path';
import type { Consent } from '../room/rig/views';
import { knotsOf, type RigDefinition } from './format/definitions';

/** What the owner has said about one rig: whether it may run, and whether it is paused. */
export class Standing {
  isPaused = false;
  #enabled: Pick<Interaction<'rig.enabled'>, 'hash' | 'patch'> | undefined;

  constructor(
    private readonly ledger: Ledger,
    private readonly root: string,
    private readonly rig: string,
  ) {}

  /** The owner's consent, which is the cause of whatever has no other. */
  get consent(): Hash | undefined {
    return this.#enabled?.hash;
  }

  async load(): Promise<void> {
    const { store, home } = this.ledger;
    const filter = { home, artifacts: [`rig:${this.rig}`] };
    const said = await readLatest(store, { ...filter, verbs: ['rig.enabled', 'rig.disabled'] });
    const pause = await readLatest(store, { ...filter, verbs: ['rig.paused'] });
    this.#enabled = said?.verb === 'rig.enabled' ? said : undefined;
    this.isPaused = pause?.verb === 'rig.paused' && pause.patch.isPaused;
  }

  /** What the owner must see first. Consent covers any folder inside the project, but no new tool. */
  lacking(definition: RigDefinition): Consent | undefined {
    const { tools, ...wants } = wantsOf(definition);
    const watched = wants.folders.map((each) => this.#outside(each) ?? each);
    // The rig's own folders are worth showing only if a link takes them out of the project.
    const own = [definition.folder, ...knotsOf(definition).map(({ strandFolder }) => strandFolder)];
    const linked = own.flatMap((each) => this.#outside(each) ?? []);
    const folders = [...new Set([...watched, ...linked])].sort();
    const isCovered = this.coversTools(tools) && folders.every((each) => this.coversFolder(each));
    const token = sha256(canonicalJson({ rig: this.rig, folders, tools }));
    return isCovered ? undefined : { token, folders, tools };
  }

  coversTools(tools: string[]): boolean {
    const allowed = this.#enabled?.patch.tools;
    return allowed !== undefined && tools.every((tool) => allowed.includes(tool));
  }

  coversFolder(folder: string): boolean {
    const outside = this.#outside(folder);
    return outside === undefined || (this.#enabled?.patch.folders.includes(outside) ?? false);
  }

  async enable({ folders, tools }: Consent): Promise<void> {
    const patch = { rig: this.rig, folders, tools };
    this.#enabled = { hash: await this.#say({ verb: 'rig.enabled', patch }), patch };
  }

  async disable(): Promise<void> {
    await this.#say({ verb: 'rig.disabled', patch: { rig: this.rig } });
    this.#enabled = undefined;
  }

  async pause(isPaused: boolean): Promise<void> {
    await this.#say({ verb: 'rig.paused', patch: { rig: this.rig, isPaused } });
    this.isPaused = isPaused;
  }

  /** Where a folder really is, if that is not in the project. A link must not hide it. */
  #outside(folder: string): string | undefined {
    const real = realPath(folder);
    return pathBelow(realPath(this.root), real) === undefined ? real : undefined;
  }

  #say(statement: Statement): Promise<Hash> {
    return sayAgain(this.ledger, `rig:${this.rig}`, statement);
  }
}

/** With the last word as its cause, going back to an earlier one is a new record. */
export async function sayAgain(
  ledger: Ledger,
  artifact: string,
  statement: Statement,
): Promise<Hash> {
  const last = await readLatest(ledger.store, { home: ledger.home, artifacts: [artifact] });
  const causes = last ? [last.hash] : [];
  return ledger.commit({ ...statement, author: OWNER, channel: ROOM_CHANNEL, artifact, causes });
}

function wantsOf(definition: RigDefinition): Omit<Consent, 'token'> {
  const knots = knotsOf(definition);
  const used = definition.profiles.filter(({ ref }) =>
    knots.some(({ profile }) => profile === ref),
  );
  const folders = knots.filter(({ event }) => !event).map(({ strandFolder }) => strandFolder);
  return {
    folders,
    tools: [...new Set(used.flatMap(({ tools }) => tools))].sort(),
  };
}
