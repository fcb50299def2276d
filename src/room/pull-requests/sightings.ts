import { partOf } from '../../ledger/artifacts';
import { foldAll, groupByArtifact } from '../../ledger/folds/fold';
import { positionOf } from '../../ledger/folds/order';
import { toolFold } from '../../ledger/folds/tool';
import { readAll, readLatest } from '../../ledger/reader';
import { understand, type Hash, type Interaction } from '../../ledger/record';
import type { Store } from '../../ledger/store';
import { linksClaimedIn, linksOpenedBy } from './links';

/** A link that an agent has produced, and the record that shows it. */
export interface Sighting {
  url: string;
  cause: Hash;
}

/** An agent sums up at the end of its turn, so a very long turn need not be read from its start. */
const MOST_SEGMENTS = 200;

export async function sightingsInResult(
  store: Store,
  { target, patch, hash }: Interaction<'tool.executed'>,
): Promise<Sighting[]> {
  const tool = foldAll(toolFold, await readAll(store, { artifacts: [target.artifact] }));
  const links = tool ? linksOpenedBy(tool.call, patch.output) : [];
  return links.map((url) => ({ url, cause: hash }));
}

/** Only once the turn has ended: until then, a link may still lack its last digits. */
export async function sightingsInReplies(store: Store, ending: Interaction): Promise<Sighting[]> {
  const turn = ending.target.artifact;
  const prompt = await readLatest(store, { artifacts: [turn], verbs: ['turn.prompted'] });
  if (!prompt) {
    return [];
  }
  const latest = await store.query({
    channel: ending.channel,
    verbs: ['turn.said'],
    after: positionOf(prompt),
    newestFirst: true,
    limit: MOST_SEGMENTS,
  });
  const segments = latest
    .toReversed()
    .filter(({ target }) => target.artifact.startsWith(`${partOf(turn, 'text')}/`))
    .flatMap((entry) => understand(entry) ?? []);
  return [...groupByArtifact(segments).values()].flatMap(sightingsInReply);
}

function sightingsInReply(segments: Interaction[]): Sighting[] {
  const reply = segments.map((each) => (each.verb === 'turn.said' ? each.patch.text : '')).join('');
  const last = segments.at(-1);
  return last ? linksClaimedIn(reply).map((url) => ({ url, cause: last.hash })) : [];
}
