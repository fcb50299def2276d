export type SyncState =
  /** Until the first attempt has succeeded or failed. */
  | { state: 'connecting' }
  | { state: 'inSync' }
  | { state: 'sending' }
  /** `total` may grow. */
  | { state: 'catchingUp'; received: number; total: number }
  /** It tries again by itself. With `needsFix`, waiting alone is unlikely to help. */
  | { state: 'offline'; reason: string; needsFix: boolean }
  /** It does not try, for lack of a URL or for a mistake in the settings. */
  | { state: 'off'; reason: string };

export type SharingView = SyncState & {
  /** The shared room's name, if it is known. */
  room?: string;
  /** How many records here are not known to be in the database. */
  waiting: number;
  /** The latest few, oldest first. */
  reports: Report[];
  /** How many earlier ones there were. */
  moreReports: number;
};

/** A row of the database that was refused, or a record that it cannot take. */
export interface Report {
  /** What the row claims for a hash, made printable. */
  hash: string;
  /** Whole sentences, which name the hash. */
  text: string;
  time: number;
}

/** What came of logging in to a database. */
export interface Probe {
  host: string;
  database: string;
  /** `local` has no TLS and stays on this machine. `encrypted` has TLS, with any certificate. */
  protection: 'none' | 'local' | 'encrypted' | 'verified';
}

export interface SharingPreview {
  database:
    | { state: 'unreachable'; reason: string }
    /** Sharing would found the room. */
    | { state: 'new' }
    /** `founder` is a fingerprint, and has signed the room's founding. */
    | { state: 'exists'; founder: string; records: number };
  /** This home's fingerprint. */
  home: string;
  /** All that would be sent, largest kind first. */
  kinds: KindOfRecords[];
  records: number;
  bytes: number;
}

export interface KindOfRecords {
  /** Fit to show, such as "Messages and replies". */
  kind: string;
  records: number;
  bytes: number;
}
