import * as Y from 'yjs';
import { PAIR } from './arrangement';

/** What an edit says of its Yjs update. */
export interface Declaration {
  client: number;
  /** In characters. */
  length: number;
  /** Whether an earlier edit has added this character. */
  has: (id: Y.ID) => boolean;
}

/** New text between two characters. Null is an end of the text. */
export interface Run {
  after: Y.ID | null;
  before: Y.ID | null;
  text: string;
}

/**
 * The update that Yjs would write for these insertions by a new client. A document would visit
 * every earlier client several times for it, and each edit is one.
 */
export function updateOf(client: number, runs: Run[], parent: Y.Text): Uint8Array {
  if (runs.length === 0) {
    return new Uint8Array();
  }
  const encoder = new Y.UpdateEncoderV1();
  const [clientCount, deletionCount] = [1, 0];
  let clock = 0;
  [clientCount, runs.length, client, clock].forEach((number) => encoder.writeLen(number));
  for (const { after, before, text } of runs) {
    const [id, content] = [Y.createID(client, clock), new Y.ContentString(text)];
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Yjs's contents only share the shape of AbstractContent
    new Y.Item(id, null, after, null, before, parent, null, content).write(encoder, 0);
    clock += text.length;
  }
  encoder.writeLen(deletionCount);
  return encoder.toUint8Array();
}

/**
 * Undefined unless the update adds just that much text, in whole lines and under that client id,
 * next to text that is there. Yjs would throw on some others, and hold back or lose text for the rest.
 */
export function soundItemsOf(update: Uint8Array, declaration: Declaration): Y.Item[] | undefined {
  const { client, length, has } = declaration;
  const items = structsOf(update);
  if (!items?.every(isText)) {
    return undefined;
  }
  let clock = 0;
  const exists = (id: Y.ID | null): boolean =>
    id === null || (id.client === client ? id.clock < clock : has(id));
  for (const item of items) {
    const isNext = item.id.client === client && item.id.clock === clock;
    if (!isNext || !exists(item.origin) || !exists(item.rightOrigin)) {
      return undefined;
    }
    clock += item.length;
  }
  return clock === length ? items : undefined;
}

/** Undefined if it cannot be read, or deletes something. */
function structsOf(update: Uint8Array): Y.AbstractStruct[] | undefined {
  if (update.length === 0) {
    return [];
  }
  try {
    const { structs, ds } = Y.decodeUpdate(update);
    return ds.clients.size === 0 ? structs : undefined;
  } catch {
    return undefined;
  }
}

function isText(struct: Y.AbstractStruct): struct is Y.Item {
  if (!(struct instanceof Y.Item && struct.content instanceof Y.ContentString)) {
    return false;
  }
  // A decoded item names its parent only if it has no neighbour.
  const parent: unknown = struct.parent;
  const isWholeLines = struct.length > 0 && struct.length % PAIR.length === 0;
  return isWholeLines && struct.parentSub === null && (parent === null || parent === '');
}
