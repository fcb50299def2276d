/** The lines from `from` up to `to`. */
export interface Span {
  from: number;
  to: number;
}

export function isEmpty({ from, to }: Span): boolean {
  return from === to;
}

/** Whether they share a line, or one has none and lies within the other or at its edge. */
export function meet(a: Span, b: Span): boolean {
  const [from, to] = [Math.max(a.from, b.from), Math.min(a.to, b.to)];
  return from < to || (from === to && (isEmpty(a) || isEmpty(b)));
}

export function hullOf(spans: Span[]): Span {
  return spans.reduce((a, b) => ({ from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) }));
}

export function within<Item>(items: Item[], { from, to }: Span): Item[] {
  return items.slice(from, to);
}
