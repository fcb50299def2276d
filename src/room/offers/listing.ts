import { remembered } from '../../common/remembered';
import { memberName } from '../../ledger/members/roster';
import type { Verdict } from '../../ledger/offers/cards';
import type { WholeRoom } from '../whole-room';
import { readAgentNamer, readTitle } from './names';
import { isContested } from './summary';
import { survey } from './survey';
import type { ListedOffer, Offer, OfferList } from './views';

export async function listOffers(room: WholeRoom): Promise<OfferList> {
  const summaries = await room.offers.read();
  const { store, members } = room.ledger;
  const order = [...(members.roster?.members.keys() ?? [])];
  const offers = summaries
    .flatMap((summary) => summary.offers)
    .sort((a, b) => order.indexOf(a.member) - order.indexOf(b.member));
  const agents = offers.flatMap(({ authors }) => authors.flatMap(({ agent }) => agent ?? []));
  const nameAgent = await readAgentNamer(store, agents);
  const nameOf = (home: string): string => memberName(members.roster, home) ?? home;
  const titlesOf = remembered((home: string) =>
    remembered((scope: string) => readTitle(store, home, scope)),
  );

  async function listed(offer: Offer): Promise<ListedOffer> {
    const { path, member } = offer;
    const authors = offer.authors.map(async (author) => ({
      ...author,
      name:
        author.agent === undefined
          ? nameOf(member)
          : (nameAgent(member, author.agent) ?? 'An agent'),
      topic: author.scope === undefined ? undefined : await titlesOf(member)(author.scope),
    }));
    const file = room.files.checkouts.fileOf(path);
    return { ...offer, file, memberName: nameOf(member), authors: await Promise.all(authors) };
  }

  return {
    offers: await Promise.all(offers.map(listed)),
    contested: summaries
      .filter(isContested)
      .map(({ path, conflicts, overrides }) => ({ path, conflicts, overrides })),
    refused: summaries
      .flatMap(({ refused }) => refused)
      .map((refusal) => ({ ...refusal, memberName: nameOf(refusal.member) })),
  };
}

export async function readVerdicts(room: WholeRoom, paths?: string[]): Promise<Verdict[]> {
  const wanted = new Set(paths);
  const verdicts: Verdict[] = [];
  for (const { path } of (await room.offers.read()).filter(isContested)) {
    const verdict = (!paths || wanted.has(path)) && (await survey(room, path))?.verdict;
    if (verdict) {
      verdicts.push(verdict);
    }
  }
  return verdicts;
}
