import { isDeepStrictEqual } from 'node:util';
import { Serial } from '../../common/serial';
import type { Ledger, Statement } from '../../ledger/ledger';
import { memberArtifact } from '../../ledger/members/patches';
import { announcedName, memberName, type Member, type Roster } from '../../ledger/members/roster';
import type { CommandOf, Handlers } from '../commands';
import type { RoomParts } from '../parts';
import { recordOn } from './joining';
import { checkedFingerprint, checkedName } from './names';

export function makeMemberHandlers({
  ledger,
}: RoomParts): Pick<Handlers, 'admitMember' | 'removeMember'> {
  const changes = new Serial();
  return {
    admitMember: (command) => changes.run(() => admit(ledger, command)),
    removeMember: ({ home }) => changes.run(() => remove(ledger, checkedFingerprint(home))),
  };
}

async function admit(ledger: Ledger, command: CommandOf<'admitMember'>): Promise<Member> {
  const roster = foundersRoster(ledger);
  const home = checkedFingerprint(command.home);
  const present = roster.members.get(home);
  const name = command.name ?? memberName(roster, home) ?? announcedName(roster, home);
  if (name === undefined) {
    throw new Error(`The key ${home} has not announced itself here, so give it a name.`);
  }
  const patch = {
    name: checkedName(name),
    role: command.role ?? present?.role ?? 'human',
    canTalk: command.canTalk ?? present?.canTalk ?? false,
  };
  if (home === roster.founder && (patch.role !== 'owner' || !patch.canTalk)) {
    throw new Error('The founder is always an owner who may talk. Only the name can change.');
  }
  refuseNamesake(roster, home, patch.name);
  const member = { home, ...patch };
  if (!isDeepStrictEqual(member, present)) {
    await recordAbout(ledger, roster, home, { verb: 'member.admitted', patch });
  }
  return member;
}

async function remove(ledger: Ledger, home: string): Promise<{ name: string }> {
  const roster = foundersRoster(ledger);
  if (home === roster.founder) {
    throw new Error('The founder cannot be removed.');
  }
  const name = memberName(roster, home) ?? announcedName(roster, home);
  if (name === undefined) {
    throw new Error(`The shared room "${roster.room}" has no member with the key ${home}.`);
  }
  if (!roster.removed.has(home)) {
    await recordAbout(ledger, roster, home, { verb: 'member.removed', patch: {} });
  }
  return { name };
}

function foundersRoster({ members, home }: Ledger): Roster {
  const { roster } = members;
  if (!roster) {
    throw new Error('This room is not shared.');
  }
  if (roster.founder !== home) {
    const founder = memberName(roster, roster.founder);
    throw new Error(`Only the founder of "${roster.room}", ${founder}, can change its members.`);
  }
  return roster;
}

/** Views tell members apart by name, and a newcomer chooses the one that it announces. */
function refuseNamesake({ members }: Roster, home: string, name: string): void {
  const namesake = [...members.values()].find(
    (member) => member.home !== home && member.name.toLowerCase() === name.toLowerCase(),
  );
  if (namesake) {
    throw new Error(`The key ${namesake.home} is already called ${name}. Choose another name.`);
  }
}

/** It follows the founder's last word on that home, also one from another of the founder's rooms. */
async function recordAbout(
  ledger: Ledger,
  roster: Roster,
  home: string,
  statement: Statement,
): Promise<void> {
  const artifact = memberArtifact(roster, home);
  const verbs = ['member.admitted', 'member.removed'];
  const last = await ledger.store.query({
    artifacts: [artifact],
    verbs,
    newestFirst: true,
    limit: 1,
  });
  const reasons = [...last.map(({ hash }) => hash), ...(await ledger.erasures.toUphold(home))];
  await recordOn(ledger, artifact, statement, reasons);
}
