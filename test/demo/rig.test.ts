import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { RigShop } from '../support/rig';
import { ROOT } from '../support/sandbox';

it("sums up a saved strand in the sample's rig, with nothing to approve", async () => {
  const shop = new RigShop({});
  shop.site.settings['quipu.permissions'] = undefined;
  cpSync(path.join(ROOT, 'examples', 'sample'), shop.site.folder, { recursive: true });
  await shop.start();
  await shop.afterRuns(0);
  expect(shop.rig.problems).toEqual([]);

  shop.write('notes/dinner.md', '- [x] Book\n- [ ] Pay Ada\n');
  await shop.afterRuns(1);
  rmSync(shop.site.file('notes/dinner.md'));
  const runs = await shop.afterRuns(2);

  expect(runs.map(({ outcome }) => outcome)).toEqual(['completed', 'completed']);
  const tieOff = shop.read('rig/tie-offs/notes-loom/tie-off-open-tasks.md');
  expect(tieOff).toContain('`dinner.md` has 3 words and 1 open task:\n\n- Pay Ada\n');
  expect(tieOff).toContain('`dinner.md` was deleted');
  expect(shop.read('bill.js')).toContain('person <= leftOver');
});
