import * as z from 'zod';
import { changeBetween } from '../../ledger/files/content';
import type { Edit } from '../../ledger/files/parts';
import { sha256 } from '../../ledger/hash';
import { agentOf } from '../../ledger/offers/cards';
import type { Span } from '../../ledger/offers/spans';
import { assess, movesOf, type OfferedPiece } from './assess';
import type { Survey } from './survey';
import type { Fit, Offer, OfferAuthor } from './views';

const count = z.int();
const text = z.string();

const offerSchema = z.object({
  path: text,
  member: text,
  change: z.enum(['created', 'modified', 'deleted']),
  movedFrom: text.optional(),
  movedTo: text.optional(),
  added: count,
  removed: count,
  fits: z.object({ fits: count, wins: count, conflict: count, misfit: count }),
  authors: z.array(z.object({ agent: text.optional(), scope: text.optional(), time: z.number() })),
}) satisfies z.ZodType<Offer>;

/** What is remembered of a survey. It holds none of the file's text, so no erasure concerns it. */
export const summarySchema = z.object({
  path: text,
  /** `stampOf` the file, from before it was read. Absent for a path that must not be looked at. */
  stamp: text.optional(),
  offers: z.array(offerSchema),
  refused: z.array(z.object({ path: text, member: text, reason: text })),
  conflicts: count,
  overrides: count,
  /** Of the verdict. */
  digest: text,
});

export type Summary = z.infer<typeof summarySchema>;

export function isContested({ conflicts, overrides }: Summary): boolean {
  return conflicts + overrides > 0;
}

export function summaryOf(found: Survey, stamp: string | undefined): Summary {
  const { path, work, verdict } = found;
  const assessed = [...work.keys()].map((member) => ({ member, ...assess(found, member) }));
  return {
    path,
    stamp,
    offers: assessed.flatMap(({ member, pieces }) => offerOf(found, member, pieces) ?? []),
    refused: assessed.flatMap(({ member, refusal: reason }) =>
      reason ? [{ path, member, reason }] : [],
    ),
    conflicts: verdict?.conflicts.length ?? 0,
    overrides: verdict?.overrides.length ?? 0,
    digest: sha256(JSON.stringify(verdict ?? null)).slice(0, 16),
  };
}

function offerOf(
  { path, here }: Survey,
  member: string,
  pieces: OfferedPiece[],
): Offer | undefined {
  const copy = here?.others.find((each) => each.member.home === member);
  if (!here || !copy || pieces.length === 0) {
    return undefined;
  }
  const linesIn = (spans: Span[]): number =>
    spans.reduce((sum, { from, to }) => sum + to - from, 0);
  const countOf = (fit: Fit): number => pieces.filter((piece) => piece.fit === fit).length;
  return {
    path,
    member,
    change: changeBetween(here.history.current.content, copy.history.current.content),
    ...movesOf(pieces),
    added: linesIn(pieces.map(({ theirs }) => theirs)),
    removed: linesIn(pieces.map(({ ours }) => ours)),
    fits: {
      fits: countOf('fits'),
      wins: countOf('wins'),
      conflict: countOf('conflict'),
      misfit: countOf('misfit'),
    },
    authors: authorsOf(pieces.flatMap(({ hunks }) => hunks.map(({ edit }) => edit))),
  };
}

function authorsOf(edits: Edit[]): OfferAuthor[] {
  const latest = new Map<string, OfferAuthor>();
  for (const edit of edits.toSorted((a, b) => a.time - b.time)) {
    const author = { agent: agentOf(edit), scope: edit.patch.scope };
    latest.set(JSON.stringify(author), { ...author, time: edit.time });
  }
  return [...latest.values()].sort((a, b) => b.time - a.time);
}
