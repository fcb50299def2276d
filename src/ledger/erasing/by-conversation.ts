import { groupBy } from '../../common/group-by';
import { readEntries } from '../reader';
import type { Entry } from '../record';
import type { Store } from '../store';
import { cutWithKin, cutWords } from './by-record';
import { cutCopies } from './copies';
import type { Cuts } from './cuts';

/** What the calls of a conversation have left in the histories of files, which others share. */
const OF_FILES = ['workspace.edit', 'inbox.noted'];

/** All the words of a conversation, with their direct copies. */
export async function findByConversation(
  store: Store,
  { conversation, withEdits }: { conversation: string; withEdits?: boolean },
): Promise<Cuts> {
  const cuts: Cuts = new Map();
  const entries = await readEntries(store, { channel: conversation });
  groupBy(entries, ({ target }) => target.artifact).forEach((kin) => cutWords(cuts, kin));

  async function take(copy: Entry): Promise<void> {
    if (copy.channel !== conversation && (withEdits === true || !OF_FILES.includes(copy.verb))) {
      await cutWithKin(store, cuts, copy);
    }
  }

  if (cuts.size > 0) {
    await cutCopies(store, cuts, take);
  }
  return cuts;
}
