import type { Synchronization } from './synchronization';

export const promptOnMessage: Synchronization = async (record, { conversations, state }) => {
  if (record.verb === 'channel.message') {
    // A startup prompt is saved together with its conversation.
    if (!state.scopes.has(record.channel)) {
      await state.caughtUp();
    }
    conversations
      .get(record.channel)
      .enqueue({ id: record.target.artifact, ...record.patch, cause: record.hash });
  }
};
