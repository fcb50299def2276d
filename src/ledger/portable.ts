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
  const travels = (field: string): boolean => !LOCAL_FIELDS.has(field) && !field.includes('\0');
  return Object.keys(entry).every(travels)
    ? { ...entry }
    : (Object.fromEntries(Object.entries(entry).filter(([field]) => travels(field))) as Entry);
}
