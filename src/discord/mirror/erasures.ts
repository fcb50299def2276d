import type { Disposable } from '../../common/emitter';
import { groupBy } from '../../common/group-by';
import { Serial } from '../../common/serial';
import { erasedBy } from '../../ledger/erasure';
import type { Position } from '../../ledger/folds/order';
import { readEntries } from '../../ledger/reader';
import { understand } from '../../ledger/record';
import type { BridgeParts } from '../parts';
import { Cursor } from './cursor';
import type { LinkMirror } from './link-mirror';

/** Takes erased words out of the threads, also those that were erased while no bridge ran. */
export function followErasures(
  { ledger, detach }: BridgeParts,
  mirrors: ReadonlyMap<string, LinkMirror>,
): Disposable {
  const { store, home } = ledger;
  const cursor = new Cursor(ledger, 'erasures');
  const runs = new Serial();
  let after: Position | undefined;

  async function catchUp(): Promise<void> {
    after ??= await cursor.read();
    const erasures = await readEntries(store, { home, verbs: ['record.erased'], after });
    const last = erasures.at(-1);
    if (!last) {
      return;
    }
    // An erasure is on record before it is carried out.
    await ledger.erasures.finish();
    const entries = await store.get(erasures.map(erasedBy));
    const erased = entries.flatMap((entry) => understand(entry) ?? []);
    for (const [scope, records] of groupBy(erased, ({ channel }) => channel)) {
      cursor.waitFor(mirrors.get(scope)?.revise(records) ?? Promise.resolve());
    }
    after = last;
    detach(cursor.advance(last));
  }

  detach(runs.run(catchUp));
  return ledger.erasures.onDidErase(() => detach(runs.run(catchUp)));
}
