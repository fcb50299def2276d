import type { Entry } from './record';

const LOCAL_FIELDS = new Set([
  ...['seq', 'imported', 'synced', 'importedFirst', 'erased'],
  ...['unverified', 'granted'],
]);

/**
 * Without what is true only of one store: when and how the record came, what was erased, and how
 * far it is trusted. All that leaves a ledger or enters one goes through this.
 */
export function portable(entry: Entry): Entry {
  // SQLite ends a name at a NUL, and would take such a field for one of ours.
  const fields = Object.entries(entry).filter(
    ([field]) => !LOCAL_FIELDS.has(field) && !field.includes('\0'),
  );
  return Object.fromEntries(fields) as Entry;
}
