import { OWNER, QUIPU } from '../authors';
import { agentOf } from '../team/lookup';
import type { Synchronization } from './synchronization';

/** When a person speaks to an agent, what the loop guard holds to or from it goes on. */
export const releaseOnMessage: Synchronization = async (record, { state, post }) => {
  if (record.verb === 'channel.message' && !record.patch.isStartup && record.role !== 'agent') {
    const author = record.patch.speaker ? QUIPU : OWNER;
    await post.release(agentOf(state, record.channel).id, { author, causes: [record.hash] });
  }
};
