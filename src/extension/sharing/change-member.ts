import * as vscode from 'vscode';
import type { Grant } from '../../ledger/members/patches';
import type { Newcomer } from '../../room/members/views';
import { offer } from '../choices';
import { confirm } from '../confirm';
import { inertText } from '../notification-text';
import { pickOne } from '../pick-one';
import { pickText } from '../pick-text';
import { foundersView, type Target } from './folder-sharing';
import { askName, askRole, askTalk } from './grants';
import { grouped, rightsOf } from './wording';

export async function changeMember({ room, peer }: Target): Promise<void> {
  const members = foundersView(room);
  const member = await choose(members.members, peer, 'Change which member?');
  if (!member) {
    return;
  }
  const { home, name, role, canTalk } = member;
  const title = pickText(`Change ${name}`);

  async function grant(change: Partial<Grant>): Promise<void> {
    if (Object.values<unknown>(change).some((value) => value !== undefined)) {
      const changed = await (await room.open()).run({ type: 'admitMember', home, ...change });
      const text = `${changed.name} is now: ${rightsOf(changed, members)}.`;
      void vscode.window.showInformationMessage(inertText(text));
    }
  }

  const rename = async (): Promise<void> =>
    grant({ name: await askName({ title, value: name }, members, home) });
  if (home === members.founder) {
    return rename();
  }
  const choices = [
    {
      label: 'Talking',
      description: canTalk ? 'may talk' : 'reads only',
      run: async () => grant({ canTalk: await askTalk(title) }),
    },
    { label: 'Role', description: role, run: async () => grant({ role: await askRole(title) }) },
    { label: 'Name', description: pickText(name), run: rename },
  ];
  await offer(choices, { title, placeHolder: 'What do you want to change?' });
}

/** Also turns away a newcomer. */
export async function removeMember({ room, peer }: Target): Promise<void> {
  const { members, waiting, founder, room: name } = foundersView(room);
  const others = members.filter(({ home }) => home !== founder);
  const chosen = await choose([...others, ...waiting], peer, 'Remove whom?');
  if (!chosen) {
    return;
  }
  const isWaiting = waiting.includes(chosen);
  const isConfirmed = await confirm(
    isWaiting ? `Turn away "${chosen.name}"?` : `Remove ${chosen.name} from "${name}"?`,
    isWaiting ? 'Turn Away' : 'Remove',
    ['Their fingerprint:', grouped(chosen.home)],
    ...(isWaiting ? [] : ['Their history stays readable. Their notes and edits no longer count.']),
    'They can still read the database, and all that is added to it, until you revoke their ' +
      'access there or change its password.',
  );
  if (isConfirmed) {
    await (await room.open()).run({ type: 'removeMember', home: chosen.home });
  }
}

function choose<Person extends Newcomer>(
  people: Person[],
  peer: Target['peer'],
  placeHolder: string,
): Promise<Person | undefined> {
  const among = people.filter(({ home }) => !peer || home === peer.home);
  if (among.length === 0) {
    throw new Error(peer ? 'That member has been removed.' : 'The room has no other member.');
  }
  return pickOne(among, placeHolder, ({ name, home }) => [name, grouped(home)]);
}
