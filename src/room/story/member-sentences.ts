import { MEMBER_PATCHES } from '../../ledger/members/patches';
import { tidyName } from '../../ledger/members/wording';
import type { Interaction } from '../../ledger/record';

type MemberRecord = Interaction<keyof typeof MEMBER_PATCHES>;

export function isAboutMembers(record: Interaction): record is MemberRecord {
  return Object.hasOwn(MEMBER_PATCHES, record.verb);
}

export function sentenceAboutMembers(record: MemberRecord): string {
  const [, home] = record.target.artifact.split('/');
  switch (record.verb) {
    case 'sharing.founded':
      return `founds the shared room ${record.patch.room}`;
    case 'sharing.joined':
      return `joins the shared room ${record.patch.room}`;
    case 'sharing.left':
      return `leaves the shared room ${record.patch.room}`;
    case 'member.announced':
      return `goes by the name ${tidyName(record.patch.name)}`;
    case 'member.admitted': {
      const { name, role, canTalk } = record.patch;
      const talk = canTalk ? 'who may talk' : 'who may not talk';
      return `admits the key ${home} as ${tidyName(name)} (${role}), ${talk}`;
    }
    case 'member.removed':
      return `removes the key ${home} from the shared room`;
  }
}
