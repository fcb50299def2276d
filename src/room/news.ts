import { nameOf } from '../ledger/folds/actor';
import { foldAll } from '../ledger/folds/fold';
import { toolFold } from '../ledger/folds/tool';
import { readAll } from '../ledger/reader';
import type { Interaction } from '../ledger/record';
import type { Store } from '../ledger/store';
import type { News } from './views';

/** What a record that was just made is worth telling the owner, if anything. */
export async function newsOf(record: Interaction, store: Store): Promise<News | undefined> {
  const scope = record.channel;
  switch (record.verb) {
    case 'turn.replied':
      // With a next turn, Quipu goes on by itself.
      return record.patch.next ? undefined : { type: 'finished', scope };
    case 'turn.ended':
      return record.patch.outcome === 'failed'
        ? { type: 'failed', scope, detail: record.patch.detail ?? '' }
        : undefined;
    case 'tool.bypassed': {
      if (record.patch.verdict !== 'deny') {
        return undefined;
      }
      const tool = foldAll(toolFold, await readAll(store, { artifacts: [record.target.artifact] }));
      return tool && { type: 'breach', scope, call: tool.call };
    }
    case 'mail.sent':
      return record.patch.isHeld
        ? { type: 'paused', from: nameOf(record.actor), to: record.patch.to }
        : undefined;
    case 'markdown.displayed':
      return { type: 'markdown', agent: nameOf(record.actor), path: record.patch.path };
    default:
      return undefined;
  }
}
