import path from 'node:path';
import { endLeftovers } from '../agents/process/leftovers';
import { notesFolder } from '../agents/process/notes';
import { Identity } from '../ledger/identity';
import { Ledger } from '../ledger/ledger';
import { layoutOf } from '../ledger/sqlite/format';
import { openSqliteStore } from '../ledger/sqlite/sqlite-store';
import { Approvals } from './approvals';
import type { RoomClient, RoomOptions } from './client';
import { removeOldBarriers } from './files/checkout/watch/barrier';
import { makeFileParts } from './files/open-files';
import { ledgerFolder, roomStorage } from './home';
import { Knowledge } from './knowledge/knowledge';
import { LiveText } from './live-text';
import { readAhead, type ReadAhead } from './opening/cache-file';
import { FoldCache } from './opening/fold-cache';
import { Peers } from './peers/peers';
import { Permissions } from './permissions/permissions';
import { PullRequests } from './pull-requests/pull-requests';
import type { RoomParts } from './parts';
import { Questions } from './questions';
import { markInterrupted } from './recovery';
import { Room, type Hosts } from './room';
import { RoomState } from './room-state';
import { withholdingSecrets } from './secrets';
import { Sharing } from './sharing/sharing';
import { Shells } from './shell/shells';
import { keptCast } from './story/kept-cast';
import { Bulletin } from './team/bulletin';
import { agentOf, workplaceOf } from './team/lookup';
import { Post } from './team/post';
import { Watches } from './watches/watches';

export interface HoldingOptions extends RoomOptions, Hosts {
  /** Keeps a cache of folds from this many records on, in place of the usual number. */
  cachesFrom?: number;
}

/** Takes the folder's room for this process, and tidies up after the one that had it before. */
export async function openRoom(options: HoldingOptions): Promise<RoomClient> {
  let ahead: ReadAhead | undefined;
  const ledger = await openLedger(options, () => {
    ahead = readAhead(cacheFileOf(options));
  });
  return openRoomOn(ledger, options, ahead);
}

/** `meanwhile` is called while the store's worker starts. */
export async function openLedger(
  { folder, home, dist, log }: RoomOptions,
  meanwhile?: () => void,
): Promise<Ledger> {
  const identity = await Identity.load(home, log);
  const directory = ledgerFolder(home, folder);
  const store = await openSqliteStore({ directory, dist, log, meanwhile });
  const ledger = new Ledger(store, identity);
  try {
    await ledger.members.load();
  } catch (error) {
    await ledger.close().catch(() => undefined);
    throw error;
  }
  return ledger;
}

/** The room closes the ledger, also if it fails to open. */
export async function openRoomOn(
  ledger: Ledger,
  options: HoldingOptions,
  ahead?: ReadAhead,
): Promise<RoomClient> {
  const { folder, home, dist, log } = options;
  const scratch = path.join(roomStorage(home, folder), 'scratch');
  const foldCache = new FoldCache(ledger, cacheFileOf(options), dist, log, options.cachesFrom);
  const state = new RoomState(ledger, log);
  const bulletin = new Bulletin(ledger);
  const knowledge = new Knowledge(ledger, log);
  const withoutSecrets = withholdingSecrets(options);
  const peers = new Peers(ledger, log);
  const site = {
    ...{ folder, dist, installs: path.join(home, 'agents'), scratch, log },
    get env() {
      return withoutSecrets();
    },
  };
  const permissions = new Permissions(options, {
    remembered: () => state.remembered.values(),
    workplaceOf: (scope) => workplaceOf(folder, agentOf(state, scope)),
  });
  const fileParts = makeFileParts(ledger, state, permissions, site, options);
  const isPassing = options.isPassing ?? false;
  const watches = new Watches({ ledger, state, permissions, site, log, isPassing });
  let cast: RoomParts['cast'];
  try {
    removeOldBarriers(scratch);
    const [leftovers, folds] = await Promise.all([
      endLeftovers(notesFolder(scratch)),
      foldCache.open(ahead),
    ]);
    if (leftovers > 0) {
      log.info(`Ended what was left running after a crash (${leftovers}).`);
    }
    const { standings, unclosed, postings, notes, identities } = folds;
    cast = keptCast(ledger, identities);
    await state.load(standings, unclosed.things);
    bulletin.load(postings);
    await knowledge.load(notes);
    await peers.load();
    await fileParts.conflicts.load(unclosed.conflicts);
    await watches.load(unclosed.watches);
    await markInterrupted(ledger, state);
    await state.caughtUp();
  } catch (error) {
    await ledger.close().catch(() => undefined);
    throw error;
  }
  return new Room(
    {
      ...fileParts,
      ledger,
      foldCache,
      state,
      cast,
      approvals: new Approvals(ledger, state),
      questions: new Questions(ledger),
      shells: new Shells(ledger, state, site),
      watches,
      permissions,
      liveText: new LiveText(),
      post: new Post(ledger, state, options),
      bulletin,
      knowledge,
      peers,
      pullRequests: new PullRequests(ledger, state),
      sharing: new Sharing(ledger, options),
      site,
      settings: options,
      log,
      isPassing,
    },
    options,
  );
}

function cacheFileOf({ home, folder }: RoomOptions): string {
  return layoutOf(ledgerFolder(home, folder)).folds;
}
