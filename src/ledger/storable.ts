import * as z from 'zod';
import { entrySchema, type Entry } from './record';

let compiledSchema: typeof entrySchema | undefined;

/** The entry as a store may keep it. It throws for one that no store can. */
export function storable(given: Entry): Entry {
  const entry = withoutErased(given);
  refuseMalformed(entry);
  return entry;
}

/** No hash covers it, so it could make a record say anything. */
function withoutErased(entry: Entry): Entry {
  if (entry.erased === undefined) {
    return entry;
  }
  const copy = { ...entry };
  delete copy.erased;
  return copy;
}

/** Undefined for a value that has the shape of an entry. A catch-up asks this of every record. */
export function shapeErrorOf(value: unknown): z.ZodError | undefined {
  compiledSchema ??= z.compile(entrySchema);
  return compiledSchema.safeParse(value).error;
}

/** A NUL or half a surrogate pair would come back from a text column as something else. */
const UNSTORABLE = /[\0\p{Surrogate}]/u;

function refuseMalformed(entry: Entry): void {
  const error = shapeErrorOf(entry);
  if (error) {
    throw new Error(`A malformed record cannot be stored:\n${z.prettifyError(error)}`);
  }
  if (!hasStorableNames(entry)) {
    throw new Error(`Record ${entry.hash} cannot be stored: one of its names is not valid text.`);
  }
}

export function hasStorableNames(entry: Entry): boolean {
  const { actor, role, channel, target, verb, effect, key, signature } = entry;
  const names = [
    actor,
    role,
    channel,
    target.artifact,
    target.anchor,
    verb,
    effect,
    key,
    signature,
  ];
  return !names.some((name) => UNSTORABLE.test(name));
}
