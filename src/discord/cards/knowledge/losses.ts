import type { Disposable } from '../../../common/emitter';
import { Serial } from '../../../common/serial';
import { compare } from '../../../ledger/folds/order';
import { lossesIn, type Loss } from '../../../ledger/knowledge/rivals';
import { botNamed, type BridgeParts } from '../../parts';
import { askerOf } from '../asker';
import { lossCard } from './card';

/** Tells the owner once of each note that a conversation has lost since it was linked. */
export function tellOfLostNotes(parts: BridgeParts): Disposable {
  const { room, links, outbox, detach } = parts;
  const inOrder = new Serial();

  async function tell(loss: Loss): Promise<void> {
    const { id, scope = '', position } = loss.note;
    const link = links.of(scope);
    const bot = link && botNamed(parts, link.bot);
    const key = `override:${id}`;
    const isEarlier =
      link && [position, loss.winner.position].every((each) => compare(each, link.position) < 0);
    if (!bot || isEarlier || (await outbox.find(key))) {
      return;
    }
    const subject = { kind: 'override', scope, id } as const;
    const place = {
      key,
      subject,
      channelId: link.threadId,
      prefersDm: true,
      causes: [position.hash],
    };
    // The link to the thread needs to know the bot's server.
    const shown = bot.connected().then(() => {
      return outbox.show(bot, { ...place, body: lossCard(loss, askerOf(parts, scope)) });
    });
    detach(shown);
  }

  async function catchUp(): Promise<void> {
    const { notes } = await room.run({ type: 'listNotes' });
    for (const loss of lossesIn(notes)) {
      await tell(loss);
    }
  }

  detach(inOrder.run(catchUp));
  return room.watchNews((news) => {
    if (news.type === 'noteOverridden') {
      detach(inOrder.run(() => tell(news)));
    }
  });
}
