import { partOf } from '../../ledger/artifacts';
import { foldAll, groupByArtifact } from '../../ledger/folds/fold';
import { compare, positionOf, type Position } from '../../ledger/folds/order';
import type { Row } from '../../ledger/folds/rows';
import { rowsOf } from '../../ledger/folds/transcript';
import { turnFold, type TurnState } from '../../ledger/folds/turn';
import type { Ledger } from '../../ledger/ledger';
import { readAll, scan } from '../../ledger/reader';

const SHOWN_PARTS = ['text', 'plan', 'call', 'question'] as const;
const ARTIFACTS_PER_READ = 100;

/** Undefined unless this home has made it. */
export async function readTurn(
  { store, home }: Ledger,
  id: string,
): Promise<TurnState | undefined> {
  return foldAll(turnFold, await readAll(store, { home, artifacts: [id] }));
}

/** The turn that an artifact is, or is a part of. */
export function turnOf(artifact: string): string | undefined {
  const id = /^(?:turn|text|plan|call|question):([^/]+)/.exec(artifact)?.[1];
  return id && `turn:${id}`;
}

/** For a query's `before`, to take in the record at a position: no hash sorts between the two. */
export function justAfter({ time, hash }: Position): Position {
  return { time, hash: `${hash}0` };
}

/** The rows of a turn, at a cost that what has come after it does not change. */
export function readRows(ledger: Ledger, turn: TurnState): Promise<Row[]> {
  return new TurnReader(ledger, turn).read(turn.end);
}

/** Follows the rows of one turn. Each read folds again only the artifacts that have new records. */
export class TurnReader {
  readonly #rows = new Map<string, Row>();
  #position: Position | undefined;

  constructor(
    private readonly ledger: Ledger,
    readonly turn: Pick<TurnState, 'id' | 'scope' | 'prompt'>,
  ) {
    this.#position = turn.prompt && positionOf(turn.prompt);
  }

  async read(before?: Position): Promise<Row[]> {
    const { store, home } = this.ledger;
    const changed = await this.#changedArtifacts(before);
    while (changed.length > 0) {
      const artifacts = changed.splice(0, ARTIFACTS_PER_READ);
      const groups = groupByArtifact(await readAll(store, { home, artifacts }));
      const rows = [...groups.values()].flatMap(rowsOf);
      rows.forEach((row) => this.#rows.set(row.id, withoutBulk(row)));
    }
    return [...this.#rows.values()].sort((a, b) => compare(a.position, b.position));
  }

  async #changedArtifacts(before: Position | undefined): Promise<string[]> {
    const { store, home } = this.ledger;
    const { id, scope, prompt } = this.turn;
    if (!prompt) {
      return [];
    }
    const parts = SHOWN_PARTS.map((kind) => partOf(id, kind));
    const span = { after: this.#position, before: before && positionOf(before) };
    const artifacts = new Set<string>();
    for await (const entry of scan(store, { home, channel: scope, ...span })) {
      const { artifact } = entry.target;
      if (parts.includes(artifact.replace(/\/\d+$/, ''))) {
        artifacts.add(artifact);
      }
      this.#position = positionOf(entry);
    }
    return [...artifacts];
  }
}

/** What Discord is never shown need not be kept. */
function withoutBulk(row: Row): Row {
  if (row.kind === 'tool') {
    return { ...row, output: '', diffs: [] };
  }
  return row.kind === 'thought' ? { ...row, text: '' } : row;
}
