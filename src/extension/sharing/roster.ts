import { counted } from '../../common/counted';
import type { Newcomer } from '../../room/members/views';
import { offer, separator, type Choice } from '../choices';
import { pickText } from '../pick-text';
import type { SharingCommand } from './applies';
import { copyFingerprint } from './copy-fingerprint';
import { membersOf, perform, type Target } from './folder-sharing';
import { grouped, rightsOf } from './wording';

type Actions = [command: SharingCommand, label: string][];

const CHANGE: Actions = [['changeMember', '$(edit) Change...']];
const ON_MEMBER: Actions = [...CHANGE, ['removeMember', '$(remove) Remove...']];
const ON_NEWCOMER: Actions = [
  ['admitMember', '$(person-add) Admit...'],
  ['removeMember', '$(remove) Turn Away...'],
];
const ON_REMOVED: Actions = [['admitMember', '$(person-add) Admit Again...']];

/** Everyone sees it. The founder can act on a row, and the others copy its fingerprint. */
export async function showMembers({ room }: Target): Promise<void> {
  const view = membersOf(room);
  const { me, founder, members, waiting, moreWaiting, removed } = view;
  const isFounder = me.standing === 'founder';

  function rowOf(peer: Newcomer, icon: string, facts: string, actions: Actions): Choice {
    const name = pickText(peer.name);
    const copy = (): Promise<void> => copyFingerprint(peer.home, `${peer.name}’s`);
    const choices = [
      ...actions.map(([command, label]) => ({
        label,
        run: () => perform(command, { room, peer }),
      })),
      { label: '$(copy) Copy Fingerprint', run: copy },
    ];
    return {
      label: `$(${icon}) ${name}`,
      description: peer.home === me.home ? `${facts} (you)` : facts,
      detail: grouped(peer.home),
      run: isFounder ? () => offer(choices, { title: name }) : copy,
    };
  }

  const rows = [
    separator('Members'),
    ...members.map((each) =>
      rowOf(each, 'account', rightsOf(each, view), each.home === founder ? CHANGE : ON_MEMBER),
    ),
    separator(moreWaiting > 0 ? `Waiting, with ${counted(moreWaiting, 'other')}` : 'Waiting'),
    ...waiting.map((each) => rowOf(each, 'clock', 'asks to join', ON_NEWCOMER)),
    separator('Removed'),
    ...removed.map((each) => rowOf(each, 'circle-slash', 'removed', ON_REMOVED)),
  ];
  await offer(rows, {
    title: pickText(`Members of "${view.room}"`),
    placeHolder: isFounder
      ? 'Choose one to admit, change or remove'
      : 'Choose one to copy their fingerprint',
    matchOnDetail: true,
  });
}
