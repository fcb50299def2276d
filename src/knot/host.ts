import { Serial } from '../common/serial';
import { readLatest } from '../ledger/reader';
import type { RigHandlers, RigHost, RigListener } from '../room/rig/slot';
import type { RigView } from '../room/rig/views';
import type { WholeRoom } from '../room/whole-room';
import { chooseRig, defaultRig, findRigs, foldersIn } from './format/find-rigs';
import { makeOrders } from './orders';
import type { Rig } from './rig';
import { sayAgain } from './standing';

const CHOICE = 'rig';

/** What a surface passes to the room among its `Hosts`. */
export function hostRig(room: WholeRoom, listener: RigListener): Promise<RigHost> {
  return Promise.resolve(new Host(room, listener));
}

/** Keeps the one rig of a room that is in use. */
class Host implements RigHost {
  readonly handlers: RigHandlers;
  readonly #switches = new Serial();
  #names: string[] = [];
  #rig: Rig | undefined;

  constructor(
    private readonly room: WholeRoom,
    private readonly listener: RigListener,
  ) {
    this.handlers = {
      ...makeOrders(() => this.#current),
      loadRig: ({ name }) => this.#switch(() => this.#load(name)),
      enableRig: ({ consent }) => this.#switch(() => this.#enable(consent)),
      disableRig: () =>
        this.#switch(async () => {
          await this.#current.parts.standing.disable();
          await this.#current.stop();
        }),
    };
  }

  get view(): RigView {
    return { names: this.#names, active: this.#rig?.view };
  }

  close(): Promise<void> {
    return this.#switches.run(async () => this.#rig?.close());
  }

  get #current(): Rig {
    if (!this.#rig) {
      throw new Error('No rig is chosen in this folder.');
    }
    return this.#rig;
  }

  #switch(task: () => Promise<void>): Promise<undefined> {
    return this.#switches.run(async () => {
      this.room.closing.throwIfAborted();
      await task();
      this.listener.onChange();
      return undefined;
    });
  }

  async #load(wanted: string | undefined): Promise<void> {
    const { room, listener } = this;
    const name = await this.#choose(wanted);
    this.#names = [...new Set([...findRigs(room.site.folder), ...(name ? [name] : [])])];
    if (this.#rig?.name !== name) {
      await this.#rig?.close();
      this.#rig = undefined;
    }
    if (name !== undefined && !this.#rig) {
      // Loaded on first use, for the sake of its libraries.
      const { Rig } = await import('./rig');
      this.#rig = new Rig(room, name, listener);
      await this.#rig.load();
    }
    // A holder that is about to leave would only interrupt what it started.
    const mayStart = this.#rig?.parts.standing.consent !== undefined && !room.isPassing;
    await (mayStart ? this.#rig?.start() : this.#rig?.reload());
  }

  async #choose(wanted: string | undefined): Promise<string | undefined> {
    const { ledger, site } = this.room;
    const last = await readLatest(ledger.store, { home: ledger.home, artifacts: [CHOICE] });
    const chosen = last?.verb === 'rig.selected' ? last.patch.rig : undefined;
    if (wanted === undefined) {
      const isThere = chosen !== undefined && foldersIn(site.folder).includes(chosen);
      return isThere ? chosen : defaultRig(findRigs(site.folder));
    }
    const rig = chooseRig(site.folder, wanted);
    if (rig !== chosen) {
      await sayAgain(ledger, CHOICE, { verb: 'rig.selected', patch: { rig } });
    }
    return rig;
  }

  async #enable(token: string | undefined): Promise<void> {
    const rig = this.#current;
    await rig.reload();
    const consent = rig.parts.standing.lacking(rig.parts.definition());
    if (consent && consent.token !== token) {
      throw new Error('The rig’s folders or tools have changed. Look at them again.');
    }
    if (consent) {
      await rig.parts.standing.enable(consent);
    }
    await rig.start();
  }
}
