import { describe, expect, it } from 'vitest';
import { memberTraitsOf, sharingCommandsFor } from '../../src/extension/sharing/applies';
import { disclosureOf, partIn } from '../../src/extension/sharing/disclosure';
import { reportText } from '../../src/extension/sharing/report-text';
import { standingOf } from '../../src/extension/sharing/standing';
import { grouped } from '../../src/extension/sharing/wording';
import type { SharingView, SyncState } from '../../src/room/sharing/views';
import { ownerNotes } from '../support/knowledge';
import { forge, Peer, SHARED_ROOM, sharedPeers, stranger } from '../support/peers';
import { PASSWORD, postgresForFile } from '../support/postgres';
import { Site, until } from '../support/room';
import { share, sharedTeam, synced } from '../support/shared-team';

const server = postgresForFile({ tls: true });

function sharingIn(state: SyncState, waiting = 0): SharingView {
  return { ...state, room: SHARED_ROOM, waiting, reports: [], moreReports: 0 };
}

describe('before sharing', () => {
  it('learns how the connection is protected, and leaves nothing in the database', async () => {
    const database = await server.newDatabase();
    const room = await new Site().open();
    const protectionWith = async (query: string) =>
      (await room.run({ type: 'probeDatabase', url: database.url + query })).protection;
    const authority = `sslrootcert=${encodeURIComponent(server.certificates.authority)}`;

    expect(await protectionWith('?sslmode=disable')).toBe('local');
    expect(await protectionWith('')).toBe('encrypted');
    expect(await protectionWith(`?sslmode=prefer&${authority}`)).toBe('encrypted');
    expect(await protectionWith(`?sslmode=verify-ca&${authority}`)).toBe('verified');
    await expect(protectionWith('?sslmode=verify-full')).rejects.toThrow('trusted authority');
    await expect(protectionWith(`?${PASSWORD}`)).rejects.not.toThrow(PASSWORD);
    expect(await database.sql(`SELECT 1 FROM pg_namespace WHERE nspname = 'quipu'`)).toEqual([]);
  });

  it('tells a newcomer what goes, and whose room it is', async () => {
    const database = await server.newDatabase();
    const [[ann], bob] = await Promise.all([sharedTeam(database, 'Ann'), Peer.open('Bob')]);
    await ownerNotes(bob.room, 'Mine');
    const { url } = database;
    const preview = await bob.room.run({ type: 'previewSharing', url, room: SHARED_ROOM });
    const probe = { host: 'db.example', database: 'ledger', protection: 'none' } as const;

    const text = [...disclosureOf(preview, probe), partIn(preview)].flat().join('\n');

    expect(text).toContain('• Notes: 1 record (');
    expect(text).toMatch(/"ledger" on db\.example.*NOT use TLS/);
    expect(text).toContain(`whether this is their fingerprint:\n${grouped(ann.home)}`);
  });
});

describe('joining', () => {
  it('sends the announcement ahead of the history, which is then not suspicious', async () => {
    const database = await server.newDatabase();
    const [[ann], bob] = await Promise.all([sharedTeam(database, 'Ann'), Peer.open('Bob')]);
    await ownerNotes(bob.room, 'From before');

    await share(bob, database);
    await synced(ann);

    const arrived = await ann.ledger.store.raw.query({ arrivedAfter: 0, limit: 100 });
    expect(arrived.find(({ actor }) => actor.includes(bob.home)).verb).toBe('member.announced');
  });

  it('lets a client give the holder its access, until the room is left', async () => {
    const { url } = await server.newDatabase();
    const site = new Site();
    const holder = await site.join('server');
    const client = await site.join('window');

    await client.run({ type: 'loadSharing', access: { url, room: SHARED_ROOM } });
    await holder.run({ type: 'loadSharing' });
    expect((await holder.run({ type: 'syncNow', patienceMs: 60_000 })).isSynced).toBe(true);

    await client.run({ type: 'leaveSharing' });
    expect(await holder.run({ type: 'loadSharing', rejoins: true })).toEqual({});
  });
});

describe('what the editor shows', () => {
  it('is the most pressing thing, and only the commands that apply', async () => {
    const [ann, bob, cat] = await sharedPeers('Ann', 'Bob', { name: 'Cat', isAdmitted: false });
    await until(() => ann.view.members.waiting.length === 1 && bob.view.members.members[1]);
    const viewsOf = ({ view }: Peer, sharing = sharingIn({ state: 'inSync' })) => ({
      members: view.members,
      sharing,
    });
    const away = { state: 'offline', reason: 'It is away.', needsFix: false } as const;
    const behind = sharingIn({ state: 'catchingUp', received: 1000, total: 4000 });

    expect(standingOf({})).toBeUndefined();
    expect(standingOf(viewsOf(bob))).toMatchObject({ summary: 'in sync', mayPass: false });
    expect(standingOf(viewsOf(ann)).summary).toBe('in sync, 1 asking to join');
    expect(standingOf(viewsOf(cat)).summary).toBe('waiting to be admitted');
    expect(standingOf(viewsOf(bob, behind)).summary).toBe('catching up, 1,000 of 4,000');
    expect(standingOf(viewsOf(bob, sharingIn(away, 3)), 2)).toMatchObject({
      summary: 'offline, 3 waiting, 2 warnings',
      icon: 'debug-disconnect',
      mayPass: true,
    });
    const stuck = sharingIn({ ...away, needsFix: true });
    expect(standingOf(viewsOf(bob, stuck))).toMatchObject({ severity: 'error', mayPass: false });

    expect(sharingCommandsFor(undefined)).toEqual(['shareRoom']);
    expect(sharingCommandsFor(viewsOf(ann))).toContain('admitMember');
    expect(sharingCommandsFor(viewsOf(bob))).not.toContain('admitMember');
    expect(memberTraitsOf(ann.view, bob.home)).toBe('member governed');
    expect(memberTraitsOf(bob.view, ann.home)).toBe('member');
  });

  it('reports a key that never asked to join apart from one that waits', async () => {
    const [ann, cat] = await sharedPeers('Ann', { name: 'Cat', isAdmitted: false });
    await ownerNotes(cat.room, 'Not yet');
    await ann.pull(cat);
    const eve = await stranger();
    const forged = forge(eve, { verb: 'tool.approved', artifact: 'tool:x', patch: {} });
    await ann.ledger.receive([forged]);
    const { report } = await ann.room.run({ type: 'listUnverified' });

    const text = reportText(SHARED_ROOM, { unverified: report });

    const order = ['Suspicious records', eve.home, forged.hash, 'Unverified records', cat.home];
    expect(text).toMatch(new RegExp(order.join('[^]*')));
    expect(text).not.toContain('Refused rows');
  });
});
