import { exact, exactLine, oneLine, withoutCarriageReturns } from '../../common/text';
import { diffText } from '../../ledger/diff-text';
import type { OfferedFile, OfferPreview } from '../../room/offers/views';
import type { Context } from './action';

/** Each file's diff, then what taking leaves out. Nothing in a member's text can hide. */
export function spellOutPreview({ files, left }: OfferPreview, context: Context): string {
  const omissions = left.map(({ path, line, member, reason, canReplace }) => {
    const place = line === undefined ? oneLine(path) : `${path}:${line}`;
    const hint = canReplace ? ' --member with --replace takes it all the same.' : '';
    return exactLine(`  ${place}, from ${nameOf(member, context)}: ${reason}${hint}`);
  });
  return [
    ...files.map((file) => spellOutFile(file, context)),
    ...(omissions.length > 0 ? [['Left out', ...omissions].join('\n')] : []),
  ].join('\n\n');
}

function spellOutFile(file: OfferedFile, context: Context): string {
  const { path, change, before, after, members, cautions } = file;
  const names = members.map((member) => nameOf(member, context)).join(', ');
  const diff = {
    path,
    oldText: change === 'created' ? null : withoutCarriageReturns(before),
    newText: withoutCarriageReturns(after),
  };
  return [
    exactLine(`${path}: ${change} by ${names}`),
    ...cautions.map((caution) => exactLine(`Caution: ${caution}`)),
    exact(diffText(diff, context.folder, { isWhole: true })),
  ].join('\n');
}

function nameOf(member: string, { room }: Context): string {
  return room.view.members?.members.find(({ home }) => home === member)?.name ?? member;
}
