import { bisect } from './bisect';

/** An old line and a new one that are the same. */
export type Match = [index: number, newIndex: number];

interface Chain {
  match: Match;
  before: Chain | undefined;
}

/** The most lines that each side has just once, and in the same order: a patience diff. */
export function anchorsOf(old: string[], next: string[]): Match[] {
  const newIndexes = uniqueLines(next);
  /** For each length, the chain that ends earliest in the new lines. */
  const chains: Chain[] = [];
  for (const [line, index] of uniqueLines(old)) {
    const newIndex = newIndexes.get(line);
    if (newIndex !== undefined) {
      const length = bisect(chains, ({ match }) => match[1] < newIndex);
      chains[length] = { match: [index, newIndex], before: chains[length - 1] };
    }
  }
  const anchors: Match[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.before) {
    anchors.push(chain.match);
  }
  return anchors.reverse();
}

/** Each with its index, in their order. */
function uniqueLines(lines: string[]): Map<string, number> {
  const lastIndexes = new Map(lines.map((line, index) => [line, index]));
  const repeated = new Set(lines.filter((line, index) => lastIndexes.get(line) !== index));
  repeated.forEach((line) => lastIndexes.delete(line));
  return lastIndexes;
}
