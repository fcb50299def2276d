import { useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { Position } from '../../ledger/folds/order';
import type { Mark, TimelineItem } from '../../room/timeline/views';
import { ancestryOf, edgesOf, pointsOf, type Edge } from './geometry';
import type { Lanes } from './lanes';
import { classes, ROWS } from './markup';
import { isVoid } from './words';

interface Props {
  items: TimelineItem[];
  fates: Record<string, Mark[]>;
  lanes: Lanes;
  selected: Position | undefined;
}

/** Edges share their lanes, and each of these is drawn over those before it. */
const WEIGHTS = ['background', 'void', 'plain', 'traced'] as const;

/** Lies over the margin of the rows, whose places it measures. The details say the same in words. */
export function Graph({ items, fates, lanes, selected }: Props): ReactNode {
  const svg = useRef<SVGSVGElement>(null);
  const [tops, setTops] = useState<number[]>([]);

  useLayoutEffect(() => {
    const list = svg.current?.parentElement;
    if (!list) {
      return undefined;
    }
    const measure = (): void =>
      setTops([...list.querySelectorAll<HTMLElement>(ROWS)].map((row) => row.offsetTop));
    const observer = new ResizeObserver(measure);
    observer.observe(list);
    measure();
    return () => observer.disconnect();
  }, [items, fates, lanes]);

  const points = useMemo(() => pointsOf(items, tops, lanes), [items, tops, lanes]);
  const edges = useMemo(() => edgesOf(items, points, lanes), [items, points, lanes]);
  const traced = ancestryOf(items, selected);
  const tintOf = ({ actor }: TimelineItem): string | undefined => lanes.byActor.get(actor)?.tint;
  const isGone = ({ hash }: TimelineItem): boolean => isVoid(fates[hash] ?? []);

  function weightOf({ effect, cause }: Edge): (typeof WEIGHTS)[number] {
    if (cause.isBackground) {
      return 'background';
    }
    if (traced.has(effect.hash)) {
      return 'traced';
    }
    return isGone(effect) ? 'void' : 'plain';
  }

  const inLayers = edges
    .map((edge) => ({ ...edge, weight: weightOf(edge) }))
    .sort((a, b) => WEIGHTS.indexOf(a.weight) - WEIGHTS.indexOf(b.weight));

  return (
    <svg
      ref={svg}
      className={classes('graph', points.has(selected?.hash ?? '') && 'tracing')}
      width={lanes.width}
      aria-hidden
    >
      {[...lanes.byActor].map(([actor, { x }]) => (
        <line key={actor} className="lane" x1={x} x2={x} y2="100%" />
      ))}
      {inLayers.map(({ effect, cause, path, looseEnd, weight }) => (
        <g key={effect.hash + cause.hash} className={classes('edge', tintOf(effect), weight)}>
          <path d={path} />
          {looseEnd && <circle cx={looseEnd.x} cy={looseEnd.y} r={2} />}
        </g>
      ))}
      {items.map((item) => (
        <circle
          key={item.hash}
          className={classes(
            'node',
            tintOf(item),
            isGone(item) && 'void',
            item.hash === selected?.hash && 'selected',
          )}
          cx={points.get(item.hash)?.x}
          cy={points.get(item.hash)?.y}
          r={item.isBookkeeping ? 3.5 : 5}
        />
      ))}
    </svg>
  );
}
