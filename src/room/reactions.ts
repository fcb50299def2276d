import type { Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import { homeOf } from '../ledger/folds/actor';
import type { Interaction } from '../ledger/record';
import { newsOf } from './news';
import { SYNCHRONIZATIONS } from './synchronizations';
import type { News } from './views';
import type { WholeRoom } from './whole-room';

/** Runs the synchronizations on each record that is made here, and then tells any news of it. */
export function reactToRecords(room: WholeRoom, tell: (news: News) => void): Disposable {
  const { ledger, log } = room;

  async function react(record: Interaction): Promise<void> {
    await Promise.all(SYNCHRONIZATIONS.map(async (synchronize) => synchronize(record, room)));
    const news = await newsOf(record, room);
    if (news) {
      tell(news);
    }
  }

  return ledger.onDidAppend((records) => {
    for (const record of records.filter(({ actor }) => homeOf(actor) === ledger.home)) {
      react(record).catch((error: unknown) => log.warn(messageOf(error)));
    }
  });
}
