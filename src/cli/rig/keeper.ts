import { counted } from '../../common/counted';
import { exactLine } from '../../common/text';
import { shorten } from '../../ledger/call-name';
import type { RoomClient } from '../../room/client';
import type { ActiveRig, Consent } from '../../room/rig/views';
import type { Invocation } from '../command';

/** A command fails if the holder goes meanwhile, or if the rig's files change under a consent. */
const MOST_ATTEMPTS = 3;

/** Keeps a rig at work in whichever process holds the room, consenting to what it asks for. */
export class Keeper {
  /** How far the present holder has come. Its views may lag behind the answers to commands. */
  #stage: 'new' | 'loaded' | 'started' | 'working' = 'new';
  #holders = 0;
  #failures = 0;
  #consent: string | undefined;
  #hasBegun = false;

  constructor(
    private readonly room: RoomClient,
    private readonly invocation: Invocation,
    private readonly name: string,
  ) {}

  /** For a new holder. */
  reset(): void {
    this.#stage = 'new';
    this.#holders++;
  }

  /**
   * Takes the next step for the rig as `look` shows it, and answers with the rig if it is at work.
   * Rejects if it cannot be started, or the owner has put an end to it elsewhere.
   */
  async tend(look: () => ActiveRig | undefined): Promise<ActiveRig | undefined> {
    this.#refuseEnded(look());
    try {
      await this.#advance(look);
      this.#failures = 0;
    } catch (error) {
      if (++this.#failures === MOST_ATTEMPTS) {
        throw error;
      }
      this.reset();
      return this.tend(look);
    }
    const rig = look();
    if (this.#stage === 'started' && rig?.name === this.name && !rig.consent) {
      this.#stage = 'working';
      this.#announce(rig);
    }
    return this.#stage === 'working' && rig?.name === this.name && !rig.consent ? rig : undefined;
  }

  #refuseEnded(rig: ActiveRig | undefined): void {
    // A holder that has only just taken over shows no rig.
    if (this.#stage !== 'working' || !rig) {
      return;
    }
    if (rig.name !== this.name) {
      throw new Error(`The room has switched from the rig "${this.name}" to "${rig.name}".`);
    }
    if (!rig.isEnabled) {
      throw new Error(`The rig "${this.name}" has been disabled.`);
    }
  }

  async #advance(look: () => ActiveRig | undefined): Promise<void> {
    const { room, name } = this;
    const holder = this.#holders;
    if (this.#stage === 'new') {
      await room.run({ type: 'loadRig', name });
      this.#stage = holder === this.#holders ? 'loaded' : 'new';
    }
    const rig = look();
    const asksAnew = rig?.consent !== undefined && rig.consent.token !== this.#consent;
    if (this.#stage === 'new' || rig?.name !== name || (this.#stage !== 'loaded' && !asksAnew)) {
      return;
    }
    if (rig.consent && asksAnew) {
      this.#show(rig.consent);
    }
    if (rig.isPaused && !this.#hasBegun) {
      this.invocation.output.note('The rig was paused, and now goes on.');
      await room.run({ type: 'pauseRig', isPaused: false });
    }
    await room.run({ type: 'enableRig', consent: rig.consent?.token });
    this.#consent = rig.consent?.token;
    this.#hasBegun = true;
    this.#stage = holder === this.#holders ? 'started' : 'new';
  }

  #show({ folders, tools }: Consent): void {
    const { output, folder } = this.invocation;
    const lines = [
      `Enabling the rig "${this.name}" in ${folder}.`,
      `  Folders: ${folders.map((each) => shorten(each, folder)).join(', ') || 'none'}`,
      `  Tools that run unasked: ${tools.join(', ') || 'only what the room’s rules allow'}`,
    ];
    lines.forEach((line) => output.note(exactLine(line)));
  }

  #announce({ looms }: ActiveRig): void {
    const { output, folder, flags } = this.invocation;
    const knots = looms.flatMap((loom) => loom.knots);
    const folders = knots.flatMap(({ event, strandFolder }) =>
      event ? [] : shorten(strandFolder, folder),
    );
    const watched = [...new Set(folders)].join(', ') || 'no folder';
    const end = flags.has('until-idle') ? '' : ' Ctrl-C ends it.';
    const runners = `${counted(knots.length, 'knot')} of "${this.name}"`;
    output.note(exactLine(`Watching ${watched} with ${runners}.${end}`));
  }
}
