import { counted } from '../../common/counted';
import type { MembersView } from '../../room/members/views';
import type { SharingView } from '../../room/sharing/views';
import { syncLabel } from '../../room/sharing/wording';
import type { SharingViews } from './applies';
import { founderName } from './wording';

interface Look {
  icon: string;
  severity?: 'warning' | 'error';
}

/** How one shared room stands. Its texts may hold others' words. */
export interface Standing extends Look {
  room: string;
  /** A few words, such as "offline, 3 waiting". */
  summary: string;
  /** Sentences that say why, and what to do. */
  details: string[];
  /** Lower is more pressing. */
  rank: number;
  /** It often ends within a moment, and is worth showing only if it lasts. */
  mayPass: boolean;
}

/** The most pressing first. */
const LOOKS = {
  stuck: { icon: 'error', severity: 'error' },
  offline: { icon: 'debug-disconnect', severity: 'warning' },
  catchingUp: { icon: 'sync~spin' },
  connecting: { icon: 'sync~spin' },
  removed: { icon: 'circle-slash', severity: 'warning' },
  warned: { icon: 'warning', severity: 'warning' },
  unadmitted: { icon: 'clock' },
  asked: { icon: 'person-add' },
  sending: { icon: 'cloud-upload' },
  inSync: { icon: 'organization' },
} satisfies Record<string, Look>;

type Kind = keyof typeof LOOKS;

interface Fact {
  kind: Kind;
  summary: string;
  detail?: string;
}

const PASSING: Kind[] = ['offline', 'connecting', 'sending'];
const CONNECTING: SharingView = { state: 'connecting', waiting: 0, reports: [], moreReports: 0 };

/** Undefined unless the room is shared, or is meant to be. */
export function standingOf(
  { sharing, members }: SharingViews = {},
  warnings = 0,
): Standing | undefined {
  if (!sharing && !members) {
    return undefined;
  }
  const sync = syncFact(sharing ?? CONNECTING);
  const others = [...(members ? memberFacts(members) : []), ...warningFacts(warnings)];
  // "In sync" would tell a home that counts for nobody that all is well.
  const isOutside = others.some(({ kind }) => kind === 'unadmitted' || kind === 'removed');
  const facts = isOutside && sync.kind === 'inSync' ? others : [sync, ...others];
  const { kind } = facts.reduce((a, b) => (rankOf(b.kind) < rankOf(a.kind) ? b : a));
  return {
    ...LOOKS[kind],
    mayPass: PASSING.includes(sync.kind),
    room: members?.room ?? sharing?.room ?? 'Sharing',
    summary: facts.map(({ summary }) => summary).join(', '),
    details: facts.flatMap(({ detail }) => detail ?? []),
    rank: rankOf(kind),
  };
}

function rankOf(kind: Kind): number {
  return Object.keys(LOOKS).indexOf(kind);
}

function syncFact(sharing: SharingView): Fact {
  const summary = syncLabel(sharing);
  if (sharing.state === 'off') {
    return { kind: 'stuck', summary, detail: sharing.reason };
  }
  if (sharing.state !== 'offline') {
    return { kind: sharing.state, summary };
  }
  const outlook = sharing.needsFix
    ? 'Your work is kept here until that is put right.'
    : 'Your work is kept here, and goes when the database is back.';
  const kind = sharing.needsFix ? 'stuck' : 'offline';
  return { kind, summary, detail: `${sharing.reason} ${outlook}` };
}

function memberFacts(members: MembersView): Fact[] {
  const founder = founderName(members);
  const asking = members.waiting.length + members.moreWaiting;
  switch (members.me.standing) {
    case 'waiting': {
      const detail = `Give ${founder} your fingerprint. Until you are admitted, what you record counts for nobody else.`;
      return [{ kind: 'unadmitted', summary: 'waiting to be admitted', detail }];
    }
    case 'removed': {
      const detail = `${founder} has removed you. Your records still go to the database until you stop sharing.`;
      return [{ kind: 'removed', summary: 'removed', detail }];
    }
    case 'founder':
      return asking > 0 ? [{ kind: 'asked', summary: `${asking} asking to join` }] : [];
    case 'member':
      return [];
  }
}

function warningFacts(count: number): Fact[] {
  const detail = 'Some records failed their checks. The report says which.';
  return count > 0 ? [{ kind: 'warned', summary: counted(count, 'warning'), detail }] : [];
}
