import { abridged } from '../../common/abridged';
import { groupBy } from '../../common/group-by';
import type { Hunk } from '../../ledger/files/parts';
import type { InboxNote } from '../../ledger/files/patches';
import { positionOf } from '../../ledger/folds/order';
import { agentOf, type Draft, type Verdict } from '../../ledger/offers/cards';
import { readAll } from '../../ledger/reader';
import { GAP, LONGEST_TEXT, MOST_PLACES } from '../files/losers';
import type { OfferParts, Survey } from './survey';

/** What has become of one draft. */
interface Fate {
  outcome: InboxNote['outcome'];
  draft: Draft;
  others: Draft[];
}

/**
 * Tells this home's agents how their drafts have fared against other homes'. The ledger says which
 * hunks they have been told of, so each is told once, however often a verdict is reached.
 */
export async function tellLosers(room: OfferParts, { path, verdict, here }: Survey): Promise<void> {
  if (!verdict || !here) {
    return;
  }
  // Only what was made in this very folder is in its history.
  const cases = fatesIn(verdict).flatMap((fate) =>
    here.history.hunks(fate.draft.hunks).map((hunk) => ({ fate, hunk })),
  );
  for (const [scope, own] of groupBy(cases, ({ hunk }) => hunk.edit.patch.scope)) {
    const agent = own[0] && agentOf(own[0].hunk.edit);
    if (scope === undefined || agent === undefined) {
      continue;
    }
    const told = await readTold(room, scope);
    const untold = own.filter(({ fate, hunk }) => !told.has(`${fate.outcome} ${hunk.id}`));
    for (const [outcome, news] of groupBy(untold, ({ fate }) => fate.outcome)) {
      const fates = [...new Set(news.map(({ fate }) => fate))];
      const hunks = [...new Set(news.map(({ hunk }) => hunk))];
      const note = { agent, path, outcome, ...textsOf(fates, room.ledger.home), ...linksOf(hunks) };
      const causes = fates.flatMap(({ draft, others }) =>
        [draft, ...others].map(({ hash }) => hash),
      );
      room.inbox.post({ scope, note }, ...causes);
    }
  }
}

function fatesIn({ overrides, conflicts }: Verdict): Fate[] {
  const lost = overrides.map(({ outcome, loser, winners }): Fate => ({
    outcome,
    draft: loser,
    others: winners,
  }));
  const chosen = overrides
    .filter(({ outcome }) => outcome === 'declined')
    .flatMap(({ winners, loser }) =>
      winners.map((draft): Fate => ({ outcome: 'stands', draft, others: [loser] })),
    );
  const tied = conflicts.flatMap(({ drafts }) =>
    drafts.map((draft): Fate => ({
      outcome: 'conflict',
      draft,
      others: drafts.filter((other) => other !== draft),
    })),
  );
  return [...lost, ...chosen, ...tied];
}

async function readTold({ ledger }: OfferParts, channel: string): Promise<Set<string>> {
  const notes = await readAll(ledger.store, { channel, verbs: ['inbox.noted'], home: ledger.home });
  return new Set(
    notes
      .filter((record) => record.verb === 'inbox.noted')
      .flatMap(({ patch }) => patch.contested?.map((id) => `${patch.outcome} ${id}`) ?? []),
  );
}

function textsOf(fates: Fate[], home: string): Pick<InboxNote, 'line' | 'yours' | 'theirs'> {
  const lineOf = ({ draft }: Fate): number =>
    draft.places.find((place) => place.home === home)?.line ?? 1;
  const first = fates.toSorted((a, b) => lineOf(a) - lineOf(b)).slice(0, MOST_PLACES);
  const quote = (drafts: Draft[]): string =>
    abridged([...new Set(drafts.map(({ text }) => text))].join(GAP), LONGEST_TEXT);
  const byAuthor = groupBy(
    first.flatMap(({ others }) => others),
    authorOf,
  );
  return {
    line: first[0] ? lineOf(first[0]) : 1,
    yours: quote(first.map(({ draft }) => draft)),
    theirs: [...byAuthor].map(([author, drafts]) => ({ author, text: quote(drafts) })),
  };
}

function linksOf(hunks: Hunk[]): Pick<InboxNote, 'edits' | 'contested'> {
  const edits = [...new Set(hunks.map(({ edit }) => edit))];
  return { edits: edits.map(positionOf), contested: hunks.map(({ id }) => id) };
}

/** Whatever another home calls its agent, it must not read as `owner`, alone or in a list. */
function authorOf({ authors }: Draft): string {
  const names = new Set(authors.map(({ name }) => name.replaceAll(',', ' ')));
  return `${[...names].slice(0, MOST_PLACES).join(' and ')} on another machine`;
}
