import type { Member, MembersView } from '../../room/members/views';

/** In groups of four, which people can compare. Whatever takes a fingerprint takes it so. */
export function grouped(fingerprint: string): string {
  return fingerprint.replace(/.{4}(?=.)/g, '$& ');
}

export function founderName({ members, founder }: MembersView): string {
  return members.find(({ home }) => home === founder)?.name ?? 'The founder';
}

export function rightsOf({ home, role, canTalk }: Member, { founder }: MembersView): string {
  return home === founder ? 'founder' : `${role}, ${canTalk ? 'may talk' : 'reads only'}`;
}
