import { messageOf } from '../../common/errors';
import { oneLine } from '../../common/text';
import { homeOf } from '../../ledger/folds/actor';
import { horizon } from '../../ledger/folds/order';
import { portable } from '../../ledger/portable';
import { excessOfJson } from '../../ledger/postgres/bounds';
import { entrySchema, type Entry } from '../../ledger/record';
import { ownFaults } from '../../ledger/verify';
import { shortHash } from '../story/layout';
import { BadLine } from './bad-line';
import { MOST_VALUES, whyUnstorable } from './limits';
import type { Line } from './read-lines';

/** The record on a line, with every field that it has, once all but its links are checked. */
export function parseLine(line: Line, home: string): Entry {
  const entry = entryOn(line);
  const [fault] = faultsOf(entry, home);
  if (fault !== undefined) {
    throw new BadLine(line.number, `(record ${shortHash(entry.hash)}) ${oneLine(fault)}`);
  }
  return entry;
}

function entryOn(line: Line): Entry {
  const value = jsonOn(line);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new BadLine(line.number, 'is not a record: an export has one JSON object on each line');
  }
  const entry = portable(value as Entry);
  const [issue] = entrySchema.safeParse(entry).error?.issues ?? [];
  const field = issue?.path.join('.') ?? ('patch' in entry ? undefined : 'patch');
  if (field !== undefined) {
    throw new BadLine(line.number, `is not a record: its "${field}" is missing or malformed`);
  }
  return entry;
}

/** The parser's own complaint would quote the line, which may hold a secret. */
function jsonOn({ number, text }: Line): unknown {
  const excess = excessOfJson(text, MOST_VALUES);
  if (excess !== undefined) {
    throw new BadLine(number, excess);
  }
  try {
    return JSON.parse(text);
  } catch {
    const isCut = text.startsWith('{"') && !text.endsWith('}');
    const hint = isCut ? 'it is cut short' : 'an export has one JSON object on each line';
    throw new BadLine(number, `is not JSON: ${hint}`);
  }
}

function* faultsOf(entry: Entry, home: string): Generator<string> {
  try {
    yield* ownFaults(entry, { mayLackPatch: true });
  } catch (error) {
    // Such as a number that JSON cannot hold.
    yield `has a patch that cannot be hashed: ${messageOf(error)}`;
  }
  const fault = whyUnstorable(entry);
  if (fault !== undefined) {
    yield fault;
  }
  // This home's own clock may once have been wrong, which must not spoil its backups.
  if (entry.time > horizon() && homeOf(entry.actor) !== home) {
    yield 'is dated more than a day ahead. Check the clocks of both machines';
  }
}
