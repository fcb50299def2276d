import { Serial } from '../../common/serial';
import type { Ledger } from '../../ledger/ledger';
import { readLatest } from '../../ledger/reader';
import { ROOM_CHANNEL } from '../../ledger/record';
import { OWNER, QUIPU } from '../authors';
import type { RoomState } from '../room-state';
import type { Sighting } from './sightings';

/** Keeps the list of the agents' pull requests. One change at a time, so that none is made twice. */
export class PullRequests {
  readonly #changes = new Serial();

  constructor(
    private readonly ledger: Ledger,
    private readonly state: RoomState,
  ) {}

  /** Records what `look` finds, unless the agent has had it before: a removed one stays removed. */
  note(agent: string, look: () => Promise<Sighting[]>): Promise<void> {
    const { ledger } = this;
    return this.#changes.run(async () => {
      for (const { url, cause } of await look()) {
        const artifact = `pull:${agent}/${url}`;
        if (!(await readLatest(ledger.store, { artifacts: [artifact], home: ledger.home }))) {
          await ledger.append({
            author: QUIPU,
            channel: ROOM_CHANNEL,
            artifact,
            verb: 'pull.noted',
            patch: { agent, url },
            causes: [cause],
          }).saved;
        }
      }
    });
  }

  /** Takes it off the list of every agent that has it. */
  remove(url: string, { isMerged = false } = {}): Promise<void> {
    const { ledger, state } = this;
    return this.#changes.run(async () => {
      await state.caughtUp();
      const listed = [...state.pullRequests].filter(([, each]) => each.url === url);
      for (const [artifact, { position }] of listed) {
        await ledger.commit({
          author: isMerged ? QUIPU : OWNER,
          channel: ROOM_CHANNEL,
          artifact,
          verb: 'pull.removed',
          patch: { url, isMerged },
          causes: [position.hash],
        });
      }
      await state.caughtUp();
    });
  }

  /** `quipu ask` closes its room as soon as the turn has ended, while the reply is still read. */
  close(): Promise<void> {
    return this.#changes.drained();
  }
}
