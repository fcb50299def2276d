import { changeBetween, describeContent, type Content } from '../../ledger/files/content';
import { sha256 } from '../../ledger/hash';
import { folded } from '../../ledger/offers/unsafe-path';
import { worktreesIn } from '../../ledger/offers/worktrees';
import type { OfferSelection } from './commands';
import { isExecutable } from './merge';
import { planFile, type FilePlan, type Taking } from './plan-file';
import type { Summary } from './summary';
import { survey, type OfferParts } from './survey';
import type { OfferedFile, OfferPreview } from './views';

/** What taking would do, from the ledger and the disk as they are now. By path. */
export async function planFor(
  room: OfferParts,
  summaries: Summary[],
  selection: OfferSelection,
): Promise<FilePlan[]> {
  const { member, paths, replaces } = selection;
  if (member !== undefined && !room.ledger.members.roster?.members.has(member)) {
    throw new Error(`This room has no member ${member}.`);
  }
  if (replaces && member === undefined) {
    throw new Error('Say whose changes are to replace the lines here.');
  }
  const open = summaries.filter(({ offers, refused }) => offers.length + refused.length > 0);
  const due = new Set(paths ?? open.map(({ path }) => path));
  const plans: FilePlan[] = [];
  const worktreesOf = worktreesIn(room.ledger.store);
  for (const path of due) {
    const found = await survey(room, path, worktreesOf);
    const plan = found && (await planFile(room, found, selection));
    if (plan && plan.shown.length > 0) {
      plans.push(plan);
      due.add(plan.movedFrom ?? plan.movedTo ?? path);
    }
  }
  return withWholeRenames(withoutNamesakes(plans.sort((a, b) => (a.path < b.path ? -1 : 1))));
}

export function previewOf(room: OfferParts, plans: FilePlan[]): OfferPreview {
  const files = plans.flatMap((plan) => (plan.taking ? [describe(room, plan, plan.taking)] : []));
  const left = plans.flatMap((plan) => plan.left);
  const seen = plans.map(({ path, shown, taking }) =>
    sha256(JSON.stringify([path, shown, taking?.before, taking?.after])),
  );
  return { token: sha256(seen.join()).slice(0, 16), files, left };
}

function describe({ permissions }: OfferParts, plan: FilePlan, taking: Taking): OfferedFile {
  const { path, movedFrom, movedTo } = plan;
  const { file, before, after, members } = taking;
  const textOf = (content: Content): string =>
    content.form.type === 'absent' ? '' : describeContent(content);
  const rule = permissions.onEditing(file)?.rule;
  const cautions = [
    isExecutable(after.form) && !isExecutable(before.form) && 'It will be executable.',
    after.form.type === 'binary' && 'It is not text, or is too long to show.',
    rule !== undefined && `An agent would have to ask before it edits this file: ${rule}.`,
  ];
  return {
    path,
    file,
    movedFrom,
    movedTo,
    members,
    change: changeBetween(before, after),
    before: textOf(before),
    after: textOf(after),
    isText: [before, after].every(({ form }) => form.type !== 'binary'),
    cautions: cautions.filter((caution) => caution !== false),
  };
}

/** Two new files, or a file and a folder, that some disks would take for one. */
function withoutNamesakes(plans: FilePlan[]): FilePlan[] {
  const spellings = new Map<string, string>();
  return plans.map((plan) => {
    const names = plan.taking?.before.form.type === 'absent' ? plan.path.split('/') : [];
    const entries = names.map((_, index) => {
      const entry = names.slice(0, index + 1).join('/');
      return [folded(entry), index < names.length - 1 ? `${entry}/` : entry] as const;
    });
    if (entries.some(([key, spelling]) => (spellings.get(key) ?? spelling) !== spelling)) {
      return leaving(plan, 'Its path clashes with that of another file that is taken.', false);
    }
    entries.forEach(([key, spelling]) => spellings.set(key, spelling));
    return plan;
  });
}

/** Half of a rename would leave the file in both places, or in neither. */
function withWholeRenames(plans: FilePlan[]): FilePlan[] {
  const stuck = new Map(plans.filter(({ taking }) => !taking).map((plan) => [plan.path, plan]));
  return plans.map((plan) => {
    const other = stuck.get(plan.movedFrom ?? plan.movedTo ?? plan.path);
    const canReplace = other?.left.every((each) => each.canReplace) ?? false;
    return other ? leaving(plan, 'The other half of its rename is left.', canReplace) : plan;
  });
}

function leaving({ taking, ...plan }: FilePlan, reason: string, canReplace: boolean): FilePlan {
  const more = taking?.members.map((member) => ({ path: plan.path, member, reason, canReplace }));
  return { ...plan, left: [...plan.left, ...(more ?? [])] };
}
