import { nameAttachment } from '../../ledger/folds/attachment-name';
import { QUIPU } from '../authors';
import type { Synchronization } from './synchronization';

const TITLE_LENGTH = 60;

/** Names a conversation after its first message. */
export const titleOnMessage: Synchronization = async (record, { ledger, site }) => {
  if (record.verb !== 'channel.message') {
    return;
  }
  const { channel } = record;
  const [first] = await ledger.store.query({ channel, verbs: [record.verb], limit: 1 });
  if (first?.hash === record.hash) {
    const { text, attachments = [] } = record.patch;
    const names = attachments.map((attachment) => nameAttachment(attachment, site.folder));
    ledger.append({
      author: QUIPU,
      channel,
      artifact: `scope:${channel}`,
      verb: 'scope.titled',
      patch: { title: titleOf(text.trim() || names.join(', ')) },
      causes: [record.hash],
    });
  }
};

function titleOf(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length > TITLE_LENGTH
    ? `${line.slice(0, TITLE_LENGTH).replace(/\p{Surrogate}$/u, '')}…`
    : line;
}
