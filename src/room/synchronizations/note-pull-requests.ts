import { sightingsInReplies, sightingsInResult } from '../pull-requests/sightings';
import { agentOf } from '../team/lookup';
import type { Synchronization } from './synchronization';

/** Lists the pull requests that an agent opens with a call, or says that it has opened. */
export const notePullRequests: Synchronization = async (record, room) => {
  const { ledger, state, pullRequests } = room;
  if (record.verb === 'tool.executed' && record.patch.output.includes('/pull/')) {
    const { id } = agentOf(state, record.channel);
    await pullRequests.note(id, () => sightingsInResult(ledger.store, record));
  } else if (record.verb === 'turn.replied') {
    const { id } = agentOf(state, record.channel);
    await pullRequests.note(id, () => sightingsInReplies(ledger.store, record));
  }
};
