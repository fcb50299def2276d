import { bisect } from '../files/bisect';
import { byLine } from '../files/draft';
import { diffLines, type Difference } from '../files/line-diff';
import { hasWords } from './keys';
import { isEmpty, meet, within, type Span } from './spans';

/** One place at which their text has left the base, and ours has not followed. */
export interface Stretch {
  base: Span;
  theirs: Span;
  ours: Span;
  /** Ours has left the base there too, in another way. */
  isClash: boolean;
}

export interface Texts {
  base: string[];
  theirs: string[];
  ours: string[];
}

type Side = 'theirs' | 'ours';

interface Step extends Difference {
  side: Side;
  adds: string[];
}

interface Cluster extends Omit<Stretch, 'isClash'> {
  /** Those that have changed something in it. */
  sides: Set<Side>;
}

/** In lines. What differs further away than this says nothing of a short change. */
const FAR = 20;

/** In the order of the file. `changes` lead from the base to their text. */
export function stretchesOf(texts: Texts, changes: Difference[]): Stretch[] {
  const stepsOf = (side: Side, differences: Difference[]): Step[] =>
    differences
      .flatMap(byLine)
      .map((each) => ({ ...each, side, adds: texts[side].slice(each.newFrom, each.newTo) }));
  const steps = [
    ...stepsOf('theirs', changes),
    ...stepsOf('ours', diffLines(texts.base, texts.ours)),
  ].sort(inOrder);

  const clusters = clustersOf(steps);
  const own = clusters.filter(({ sides }) => !sides.has('theirs'));
  const isHere = presenceIn(texts, own);
  return clusters
    .filter(({ sides }) => sides.has('theirs'))
    .map(({ sides, ...spans }) => ({ ...spans, isClash: sides.has('ours') }))
    .map((stretch) => followingMove(stretch, own, texts))
    .filter((stretch) => !isHere(stretch))
    .sort((a, b) => a.ours.from - b.ours.from || a.ours.to - b.ours.to);
}

/** Lines that two homes add at one spot go by their text, so that both end with the same file. */
function inOrder(a: Step, b: Step): number {
  return a.from - b.from || a.to - b.to || (a.adds.join('') < b.adds.join('') ? -1 : 1);
}

/** Steps that cannot be told apart, with what each text has in their place. */
function clustersOf(steps: Step[]): Cluster[] {
  const clusters: Cluster[] = [];
  const latest: Partial<Record<Side, Step>> = {};
  const shift = { theirs: 0, ours: 0 };
  for (const step of steps) {
    const { side, from, to, adds } = step;
    const other = latest[side === 'ours' ? 'theirs' : 'ours'];
    let cluster = clusters.at(-1);
    const isBeside = other && cluster?.sides.has(other.side) && wouldRepeat(other, step);
    if (!cluster || !(from < cluster.base.to || isBeside)) {
      const at = (by: number): Span => ({ from: from + by, to: from + by });
      cluster = { base: at(0), theirs: at(shift.theirs), ours: at(shift.ours), sides: new Set() };
      clusters.push(cluster);
    }
    latest[side] = step;
    shift[side] += adds.length - (to - from);
    cluster.sides.add(side);
    cluster.base.to = Math.max(cluster.base.to, to);
    cluster.theirs.to = cluster.base.to + shift.theirs;
    cluster.ours.to = cluster.base.to + shift.ours;
  }
  return clusters;
}

/** Lines added right beside another change are no clash, unless the file would get one twice. */
function wouldRepeat(above: Step, below: Step): boolean {
  if (!meet(above, below)) {
    return false;
  }
  const added = new Set(above.adds);
  return (
    above.adds.join('') === below.adds.join('') ||
    below.adds.some((line) => added.has(line) && hasWords(line))
  );
}

/**
 * Lines that they have deleted are to go wherever we have them. A weave cannot say whether a later
 * line came above or below deleted ones, so ours may seem to have moved though nobody moved them.
 */
function followingMove(stretch: Stretch, own: Cluster[], texts: Texts): Stretch {
  const text = within(texts.base, stretch.base).join('');
  if (!isEmpty(stretch.theirs) || !isEmpty(stretch.ours) || !hasWords(text)) {
    return stretch;
  }
  const next = bisect(own, ({ base }) => base.from < stretch.base.to);
  const moved = [own[next - 1], own[next]].find(
    (each) => each && isEmpty(each.base) && within(texts.ours, each.ours).join('') === text,
  );
  return moved ? { ...stretch, ours: moved.ours, isClash: false } : stretch;
}

/** Two diffs may put one change at different places among like lines, which a third one shows. */
function presenceIn({ theirs, ours }: Texts, own: Cluster[]): (stretch: Stretch) => boolean {
  const differences = own.length > 0 ? diffLines(theirs, ours) : [];
  const places = own.map(({ base }) => base);
  return (stretch) => {
    const [next, present] = [within(theirs, stretch.theirs), within(ours, stretch.ours)];
    const reach = next.length + present.length;
    const [added, removed] = [new Set(next), new Set(present)];
    const confirms = ({ from, to, newFrom, newTo }: Difference): boolean =>
      theirs.slice(from, to).some((line) => added.has(line)) ||
      ours.slice(newFrom, newTo).some((line) => removed.has(line));
    const mayHaveSlid = !stretch.isClash && around(places, stretch.base, reach).length > 0;
    return (
      next.join('') === present.join('') ||
      (mayHaveSlid && !around(differences, stretch.theirs, Math.max(reach, FAR)).some(confirms))
    );
  };
}

function around<Each extends Span>(spans: Each[], { from, to }: Span, reach: number): Each[] {
  const first = bisect(spans, (span) => span.to < from - reach);
  return spans.slice(
    first,
    bisect(spans, (span) => span.from <= to + reach),
  );
}
