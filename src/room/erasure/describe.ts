import path from 'node:path';
import type { Cuts } from '../../ledger/erasing/cuts';
import { compare } from '../../ledger/folds/order';
import { understand, type Entry } from '../../ledger/record';
import { setAsideIn } from '../../ledger/sqlite/scrub';
import type { WholeRoom } from '../whole-room';
import { endingsFor } from './endings';
import { sharedReach } from './members';
import type { Plan } from './plan';
import type { ErasedRecord, ErasureView } from './views';

export async function describeErasure(room: WholeRoom, plan: Plan): Promise<ErasureView> {
  const { state, conflicts, site } = room;
  const { cuts, scopes, files, kept } = plan;
  const busy = [...state.openTurns.values(), ...state.openApprovals.values()];
  return {
    records: [...cuts.values()].map(({ entry }) => recordOf(entry)).sort(compare),
    conversations: scopes.map((scope) => ({
      scope,
      title: titleAfter(cuts, scope, state.scopes.get(scope)?.title),
      isBusy: busy.some((each) => each.scope === scope),
    })),
    files: [...files].map(([name, marks]) => ({
      path: name,
      isStillThere: marks.length > 0,
      hasConflict: conflicts.views.some((conflict) => conflict.path === name),
    })),
    endings: endingsFor(room, cuts).map(({ kind }) => kind),
    kept: kept.map(({ entry, reason }) => ({ hash: entry.hash, verb: entry.verb, reason })),
    setAside: setAsideIn(path.join(path.dirname(site.scratch), 'ledger')).length,
    sharing: await sharedReach(room.ledger, cuts),
  };
}

function recordOf({ hash, time, verb, target }: Entry): ErasedRecord {
  return { hash, time, verb, artifact: target.artifact };
}

/** The present one may be the secret. */
function titleAfter(cuts: Cuts, scope: string, title: string | undefined): string | undefined {
  for (const { entry, remains } of cuts.values()) {
    const before = entry.channel === scope ? understand(entry) : undefined;
    if (before?.verb === 'scope.titled' && before.patch.title === title) {
      const after = understand({ ...entry, patch: remains });
      return after?.verb === 'scope.titled' ? after.patch.title : undefined;
    }
  }
  return title;
}
