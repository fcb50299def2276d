import { attempt } from '../../common/attempt';
import { groupBy } from '../../common/group-by';
import { codeOf, messageOf } from '../../common/errors';
import { contentOf } from '../../ledger/files/content';
import type { FileHistory } from '../../ledger/files/history';
import { idsOf } from '../../ledger/files/parts';
import { fileArtifact } from '../../ledger/files/patches';
import { roleOf, signerOf } from '../../ledger/members/roles';
import type { Roster } from '../../ledger/members/roster';
import { bounded } from '../../ledger/offers/bounded';
import { agentOf, type Verdict } from '../../ledger/offers/cards';
import { copiesOf, recordsOf, type Copy } from '../../ledger/offers/copies';
import { offersArtifact } from '../../ledger/offers/patches';
import { whyUnsafe } from '../../ledger/offers/unsafe-path';
import { verdictOn } from '../../ledger/offers/verdict';
import { editsOf, isWork } from '../../ledger/offers/work';
import { worktreesIn } from '../../ledger/offers/worktrees';
import { readEntries } from '../../ledger/reader';
import { understand, type Entry } from '../../ledger/record';
import { readSnapshot } from '../files/read-snapshot';
import type { RoomParts } from '../parts';
import { readAgentNamer } from './names';
import { ownHistory } from './own-copy';
import { DENIED, whyNotHere } from './place';

export type OfferParts = Pick<RoomParts, 'ledger' | 'files' | 'permissions' | 'inbox' | 'log'>;

const IN_WORKTREE =
  'It was changed in a worktree or another folder beside the member’s room. Git can bring it here.';
const MALFORMED = 'Its member’s records of it are malformed.';
export const TANGLED = 'Its changes are too large or too tangled to merge.';

/** The refusals that cost a fold to find, and that only a new record can end. */
export const LASTING_REFUSALS = [MALFORMED, TANGLED];

/** All that the ledger and the disk say of one path on which other members have worked. */
export interface Survey {
  path: string;
  /** By member, the ids of all their hunks of work. */
  work: Map<string, string[]>;
  /** By member, why nothing of theirs is written here. */
  refusals: Map<string, string>;
  dismissed: Set<string>;
  /** Absent for a path that is unsafe or denied. */
  verdict?: Verdict;
  /** Absent if the file is refused. `history` is a copy, in which edits may be supposed. */
  here?: { file: string; history: FileHistory; others: Copy[] };
}

/**
 * Undefined unless another member has worked on the path. It records and writes nothing. Surveys of
 * many paths share one `worktreesOf`.
 */
export async function survey(
  room: OfferParts,
  path: string,
  worktreesOf = worktreesIn(room.ledger.store),
): Promise<Survey | undefined> {
  const { store, home, members } = room.ledger;
  const { roster } = members;
  const [entries, rulings] = await Promise.all([
    readEntries(store, { artifacts: [fileArtifact(path)] }),
    readEntries(store, { artifacts: [offersArtifact(path)] }),
  ]);
  const work = roster && workAmong(entries, roster, home);
  if (!roster || !work?.size) {
    return undefined;
  }
  const refusing = (reason: string, homes = [...work.keys()]): Survey => {
    const refusals = new Map(homes.map((each) => [each, reason]));
    return { path, work, refusals, dismissed: dismissedIn(rulings) };
  };
  const fault = whyUnsafe(path);
  if (fault) {
    const worktrees = await worktreesOf();
    const reasonFor = (member: string): string =>
      worktrees.hold(member, path) ? IN_WORKTREE : fault;
    const refusals = new Map([...work.keys()].map((member) => [member, reasonFor(member)]));
    return { ...refusing(fault), refusals };
  }
  const obstacle = await whyNotHere(room, path).catch(whyUnreadable);
  if (obstacle === DENIED) {
    return refusing(obstacle);
  }
  const { copies, malformed } = copiesOf(entries, roster);
  const agents = copies.flatMap(({ history }) =>
    editsOf(history).flatMap((edit) => agentOf(edit) ?? []),
  );
  const nameAgent = await readAgentNamer(store, agents);
  // However one file's records fail, they must not hold up the other files.
  const verdict = attempt(() =>
    bounded(() => verdictOn({ path, copies, rulings, roster, nameAgent })),
  );
  if (!verdict || obstacle) {
    return { ...refusing(obstacle ?? TANGLED), verdict };
  }
  try {
    const file = room.files.checkouts.fileOf(path);
    const history = ownHistory(entries, home, contentOf(readSnapshot(file)));
    const others = copies.filter(({ member }) => member.home !== home);
    const refused = malformed.filter((each) => each !== home);
    return { ...refusing(MALFORMED, refused), verdict, here: { file, history, others } };
  } catch (error) {
    // The verdict is the same on every machine, whatever this disk does.
    return { ...refusing(whyUnreadable(error)), verdict };
  }
}

function whyUnreadable(error: unknown): string {
  const code = codeOf(error);
  return `It cannot be read here (${typeof code === 'string' ? code : messageOf(error)}).`;
}

function workAmong(entries: Entry[], roster: Roster, home: string): Survey['work'] {
  const others = entries.filter((entry) => signerOf(entry) !== home && roleOf(entry, roster));
  const work = [...groupBy(others, signerOf)].map(([member, own]): [string, string[]] => [
    member,
    recordsOf(own)
      .filter(({ verb, patch }) => verb === 'workspace.edit' && isWork(patch))
      .flatMap(idsOf),
  ]);
  return new Map(work.filter(([, ids]) => ids.length > 0).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function dismissedIn(entries: Entry[]): Set<string> {
  const own = entries.filter(({ imported }) => !imported).map(understand);
  return new Set(
    own.flatMap((record) => (record?.verb === 'offer.dismissed' ? record.patch.hunks : [])),
  );
}
