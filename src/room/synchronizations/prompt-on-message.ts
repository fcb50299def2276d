import type { Synchronization } from './synchronization';

export const promptOnMessage: Synchronization = (record, { conversations }) => {
  if (record.verb === 'channel.message') {
    conversations
      .get(record.channel)
      .enqueue({ id: record.target.artifact, ...record.patch, cause: record.hash });
  }
};
