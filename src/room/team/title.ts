import { isRewound } from '../../ledger/folds/frontier';
import { readFrontier } from '../../ledger/read-frontier';
import { readLatest } from '../../ledger/reader';
import type { Store } from '../../ledger/store';
import type { RoomParts } from '../parts';
import { titleOf } from '../synchronizations/title-on-message';
import type { Heirloom } from './inheritance';

/** The title for a conversation that goes on from `story`, the live part of another. */
export async function inheritedTitle(
  { ledger, state }: RoomParts,
  scope: string,
  story: Heirloom[],
): Promise<string | undefined> {
  if (!(await isTitleRewound(ledger.store, scope))) {
    return state.scopes.get(scope)?.title;
  }
  const messages = story.flatMap(({ row }) => (row.kind === 'message' ? row : []));
  const first = messages.find(({ from, text }) => from === undefined && text.trim() !== '');
  return first && titleOf(first.text);
}

/** A title that Quipu has made of a message has a record of that turn as its cause. */
async function isTitleRewound(store: Store, scope: string): Promise<boolean> {
  const titled = await readLatest(store, { channel: scope, verbs: ['scope.titled'] });
  const [cause] = titled ? await store.get(titled.caused_by) : [];
  const prompt =
    cause &&
    (await readLatest(store, { artifacts: [cause.target.artifact], verbs: ['turn.prompted'] }));
  return prompt !== undefined && isRewound(await readFrontier(store, scope), prompt);
}
