import { writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Shell } from '../../cli/shell';
import { Workshop } from '../../support/files';
import { Peer, SHARED_ROOM } from '../../support/peers';
import type { Database } from '../../support/postgres';
import { share, synced } from '../../support/shared-team';
import { Desk } from './desks';

/** Ann has only a terminal, and is an owner of the room that Bea has founded. Both have `files`. */
export async function terminalAndDesk(
  database: Database,
  files: Record<string, string> = {},
): Promise<{ ann: Shell; bea: Desk }> {
  const shop = new Workshop(files);
  const peer = await Peer.open('Bea', shop.site);
  shop.room = peer.room;
  await share(peer, database);

  const ann = new Shell();
  Object.entries(files).forEach(([name, text]) => writeFileSync(ann.file(name), text));
  ann.configure({ 'quipu.team.room': SHARED_ROOM, 'quipu.team.name': 'Ann' });
  ann.variables.QUIPU_LEDGER_URL = database.url;
  const joined = await ann.quipu('team', '--json');
  expect(joined).toMatchObject({ code: 0 });
  const home: string = JSON.parse(joined.stdout).fingerprint;
  await peer.room.run({ type: 'admitMember', home, name: 'Ann', role: 'owner' });
  await synced(peer);
  return { ann, bea: new Desk(peer, shop) };
}
