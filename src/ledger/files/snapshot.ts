/** What one path of the disk holds. A folder or a device counts as absent. */
export type Snapshot =
  | { type: 'absent' }
  | { type: 'file'; bytes: Buffer; mode: number }
  | { type: 'link'; target: string }
  /** Too large to keep. `stamp` changes when the file does. */
  | { type: 'huge'; stamp: string; mode: number };

export const ABSENT: Snapshot = { type: 'absent' };

/** The bytes of a larger file are never read. */
export const LARGEST_KEPT_BYTES = 8 * 1024 * 1024;

export function isSameSnapshot(a: Snapshot, b: Snapshot): boolean {
  switch (a.type) {
    case 'absent':
      return b.type === 'absent';
    case 'file':
      return b.type === 'file' && a.mode === b.mode && a.bytes.equals(b.bytes);
    case 'link':
      return b.type === 'link' && a.target === b.target;
    case 'huge':
      return b.type === 'huge' && a.mode === b.mode && a.stamp === b.stamp;
  }
}
