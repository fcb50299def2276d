import type { Disposable } from '../../../common/emitter';
import { Serial } from '../../../common/serial';
import { compare } from '../../../ledger/folds/order';
import { readAll } from '../../../ledger/reader';
import type { Interaction } from '../../../ledger/record';
import { botNamed, type BridgeParts } from '../../parts';
import { askerOf } from '../asker';
import { overrideCard } from './card';

/** Tells the owner once of each draft that a conversation has lost since it was linked. */
export function tellOfOverrides(parts: BridgeParts): Disposable {
  const { ledger, links, outbox, detach } = parts;
  const inOrder = new Serial();

  async function tell(record: Interaction<'inbox.noted'>): Promise<void> {
    const { channel: scope, target, hash, patch } = record;
    const link = links.of(scope);
    const bot = link && botNamed(parts, link.bot);
    const key = `override:${target.artifact}`;
    if (!bot || compare(record, link.position) < 0 || (await outbox.find(key))) {
      return;
    }
    const subject = { kind: 'override', scope, id: target.artifact } as const;
    const place = { key, subject, channelId: link.threadId, prefersDm: true, causes: [hash] };
    // The link to the thread needs to know the bot's server.
    const shown = bot.connected().then(() => {
      return outbox.show(bot, { ...place, body: overrideCard(patch, askerOf(parts, scope)) });
    });
    detach(shown);
  }

  async function consider(records: Interaction[]): Promise<void> {
    for (const record of records) {
      if (record.verb === 'inbox.noted' && record.patch.outcome === 'overridden') {
        await inOrder.run(() => tell(record));
      }
    }
  }

  const [oldest] = links.all.map(({ position }) => position).sort(compare);
  if (oldest) {
    const missed = { home: ledger.home, verbs: ['inbox.noted'], after: oldest };
    detach(readAll(ledger.store, missed).then(consider));
  }
  return ledger.onDidAppend((records) => detach(consider(records)));
}
