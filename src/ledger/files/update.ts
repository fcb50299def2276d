import * as Y from 'yjs';

/** What an edit says of its Yjs update. */
export interface Claim {
  client: number;
  /** In characters. */
  length: number;
  /** Whether an earlier edit has added this character. */
  has: (id: Y.ID) => boolean;
}

/**
 * Whether the update adds just that much text under that client id, next to text that is there.
 * Yjs would throw on some other updates, and hold back or lose text for the rest.
 */
export function isSound(update: Uint8Array, { client, length, has }: Claim): boolean {
  const structs = structsOf(update);
  let clock = 0;
  const exists = (id: Y.ID | null): boolean =>
    id === null || (id.client === client ? id.clock < clock : has(id));
  for (const struct of structs ?? []) {
    const isNext = struct.id.client === client && struct.id.clock === clock;
    if (!isNext || !isText(struct) || !exists(struct.origin) || !exists(struct.rightOrigin)) {
      return false;
    }
    clock += struct.length;
  }
  return structs !== undefined && clock === length;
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
  return struct.length > 0 && struct.parentSub === null && (parent === null || parent === '');
}
