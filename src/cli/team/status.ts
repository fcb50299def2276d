import { counted } from '../../common/counted';
import { spellOutReport, type Report } from '../../ledger/members/report';
import type { MembersView } from '../../room/members/views';
import type { ReportList } from '../../room/sharing/reports';
import type { SharingView } from '../../room/sharing/views';
import { syncLabel } from '../../room/sharing/wording';
import type { RoomView } from '../../room/views';

export interface Status {
  /** This home's. */
  fingerprint: string;
  sharing?: SharingView;
  members?: MembersView;
  unverified?: Report;
  hasLeft?: boolean;
}

export const HAS_LEFT = 'This room has left its shared room. "quipu team join" joins it again.';

const STANDINGS: Record<MembersView['me']['standing'], string> = {
  founder: 'the founder',
  member: 'a member',
  waiting: 'not admitted yet: give the founder your fingerprint',
  removed: 'removed by the founder',
};

/** Members stay listed after leaving, for the sake of their conversations. */
export function hasLeftSharing({ members, peers }: RoomView): boolean {
  return peers !== undefined && members === undefined;
}

/** Every field is always there, so that a script need not test for it. */
export function statusJson({ fingerprint, sharing, members, unverified }: Status): object {
  return {
    fingerprint,
    room: members?.room ?? sharing?.room ?? null,
    founder: members?.founder ?? null,
    standing: members?.me.standing ?? null,
    state: sharing?.state ?? 'notShared',
    reason: sharing && 'reason' in sharing ? sharing.reason : null,
    unsent: sharing?.waiting ?? 0,
    members: members?.members.map(withFingerprint) ?? [],
    waiting: members?.waiting.map(withFingerprint) ?? [],
    removed: members?.removed.map(withFingerprint) ?? [],
    reports: sharing?.reports ?? [],
    moreReports: sharing?.moreReports ?? 0,
    findings: unverified?.findings.map(withFingerprint) ?? [],
    moreFindings: unverified?.omitted ?? 0,
  };
}

export function statusLines(status: Status): string[] {
  const { fingerprint, sharing, members, unverified, hasLeft } = status;
  const unshared = hasLeft ? `not shared. ${HAS_LEFT}` : 'not shared';
  const reason = sharing && 'reason' in sharing ? `. ${sharing.reason}` : '';
  const facts = {
    Room: members?.room ?? sharing?.room,
    State: sharing ? syncLabel(sharing) + reason : unshared,
    Fingerprint: fingerprint,
    You: members && `${members.me.name}, ${STANDINGS[members.me.standing]}`,
  };
  return [
    ...Object.entries(facts).flatMap(([name, value]) => (value ? name.padEnd(13) + value : [])),
    ...(members ? rosterLines(members) : []),
    ...section('Findings', unverified ? spellOutReport(unverified) : []),
    ...section('Reports', sharing ? reportLines(sharing) : []),
  ];
}

export function reportLines({ reports, moreReports }: ReportList): string[] {
  const earlier = moreReports > 0 ? [`${counted(moreReports, 'earlier report')} not kept.`] : [];
  return [...earlier, ...reports.map(({ text }) => text)];
}

function rosterLines({ founder, members, waiting, moreWaiting, removed }: MembersView): string[] {
  const width = Math.max(...members.map(({ name }) => name.length));
  const admitted = members.map(({ home, name, role, canTalk }) => {
    const rights = home === founder ? 'founder' : `${role}, ${canTalk ? 'may talk' : 'reads only'}`;
    return `${home}  ${name.padEnd(width)}  ${rights}`;
  });
  return [
    ...section('Members', admitted),
    ...section('Waiting to be admitted', [
      ...waiting.map(({ home, name }) => `${home}  calls itself "${name}"`),
      ...(moreWaiting > 0 ? [`and ${moreWaiting} more`] : []),
    ]),
    ...section(
      'Removed',
      removed.map(({ home, name }) => `${home}  ${name}`),
    ),
  ];
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
}

function withFingerprint({ home, ...rest }: { home: string }): object {
  return { fingerprint: home, ...rest };
}
