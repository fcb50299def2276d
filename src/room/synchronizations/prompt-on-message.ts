import type { Synchronization } from './synchronization';

export const promptOnMessage: Synchronization = async (record, { conversations, state }) => {
  if (record.verb === 'channel.message') {
    // A startup prompt is saved together with its conversation.
    if (!state.scopes.has(record.channel)) {
      await state.caughtUp();
    }
    const { channel, target, patch, hash } = record;
    const guest = patch.speaker ?? patch.guest;
    conversations.get(channel).enqueue({ id: target.artifact, ...patch, guest, cause: hash });
  }
};
