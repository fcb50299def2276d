import { attempt } from '../../common/attempt';
import { isUnkept } from '../../ledger/files/allowance';
import type { FileHistory } from '../../ledger/files/history';
import type { Hunk, Line } from '../../ledger/files/parts';
import { bounded } from '../../ledger/offers/bounded';
import type { Draft } from '../../ledger/offers/cards';
import type { Copy } from '../../ledger/offers/copies';
import { lacking, type Piece } from '../../ledger/offers/lacking';
import { whyUnsafe } from '../../ledger/offers/unsafe-path';
import { TANGLED, type Survey } from './survey';
import type { Fit, Offer } from './views';

export const NOT_KEPT =
  'The version here is past quipu.fileVersionsMegabytes and was not kept, so taking would lose it. ' +
  'Move the file away first.';

export interface OfferedPiece extends Piece {
  fit: Fit;
}

/** What one member offers of one file. */
export interface Assessment {
  /** Without those that have lost, or have been dismissed. */
  pieces: OfferedPiece[];
  withheld: Piece[];
  /** Why none of it can be taken. */
  refusal?: string;
}

export function assess(found: Survey, member: string): Assessment {
  const { here, work, refusals, dismissed } = found;
  const copy = here?.others.find((each) => each.member.home === member);
  const refusing = (refusal: string | undefined): Assessment => {
    const isDismissed = work.get(member)?.every((id) => dismissed.has(id));
    return { pieces: [], withheld: [], refusal: isDismissed ? undefined : refusal };
  };
  if (!here || !copy) {
    return refusing(refusals.get(member));
  }
  const all = attempt(() => bounded(() => lacking(copy.history, here.history)));
  if (!all) {
    return refusing(TANGLED);
  }
  const { fitOf, hasLost } = judgeBy(found);
  const isWithheld = ({ hunks }: Piece): boolean =>
    hunks.every(hasLost) || hunks.every(({ id }) => dismissed.has(id));
  const pieces = all.filter((piece) => !isWithheld(piece));
  const refusal = pieces.length > 0 ? whyNotWritten(copy, here.history) : undefined;
  return refusal
    ? refusing(refusal)
    : {
        pieces: pieces.map((piece) => ({ ...piece, fit: fitOf(piece) })),
        withheld: all.filter(isWithheld),
      };
}

/** The other path, if the pieces are half of a rename. */
export function movesOf(pieces: Piece[]): Pick<Offer, 'movedFrom' | 'movedTo'> {
  const patches = pieces.flatMap(({ hunks }) => hunks).map(({ edit }) => edit.patch);
  // Taking repeats it in a record of this home's.
  const move = patches.find(({ movedFrom, movedTo }) => {
    const others = [movedFrom, movedTo].filter((path) => path !== undefined);
    return others.length > 0 && !others.some(whyUnsafe);
  });
  return { movedFrom: move?.movedFrom, movedTo: move?.movedTo };
}

function judgeBy({ verdict }: Survey): {
  fitOf: (piece: Piece) => Fit;
  hasLost: (hunk: Hunk) => boolean;
} {
  const idsIn = (drafts: Draft[] = []): Set<string> =>
    new Set(drafts.flatMap(({ hunks }) => hunks));
  const lost = idsIn(verdict?.overrides.map(({ loser }) => loser));
  const won = idsIn(verdict?.overrides.flatMap(({ winners }) => winners));
  const tied = idsIn(verdict?.conflicts.flatMap(({ drafts }) => drafts));
  const isOfLoser = ({ hunk: { id, edit } }: Line): boolean =>
    lost.has(id) || (edit.patch.taken?.some((each) => lost.has(each)) ?? false);

  function fitOf({ hunks, isClash, inTheWay }: Piece): Fit {
    if (hunks.some(({ id }) => tied.has(id))) {
      return 'conflict';
    }
    if (!isClash) {
      return 'fits';
    }
    return hunks.some(({ id }) => won.has(id)) && inTheWay.every(isOfLoser) ? 'wins' : 'misfit';
  }

  return { fitOf, hasLost: ({ id }) => lost.has(id) };
}

function whyNotWritten({ history }: Copy, ours: FileHistory): string | undefined {
  const { type } = history.current.content.form;
  if (type === 'link') {
    return 'It is a symbolic link there, and Quipu takes none.';
  }
  if (type === 'huge' || type === 'unknown') {
    return 'The ledger does not have its bytes.';
  }
  if (isUnkept(ours)) {
    return NOT_KEPT;
  }
  return ours.current.content.form.type === 'huge'
    ? 'The file here is too large to keep, so taking could not be undone.'
    : undefined;
}
