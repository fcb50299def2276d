import { FORMAT_WITHOUT_VOLUMES } from './format';

/**
 * Hashes and signatures are bytes, and what many rows repeat is named once, to keep rows small.
 * The view `records` spells them out again, for whoever opens the file with `sqlite3`.
 *
 * Indexes stop at `time`: it seldom ties, and SQLite sorts just the ties by hash.
 */
export const SCHEMA = `
  PRAGMA user_version = ${FORMAT_WITHOUT_VOLUMES};

  CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

  CREATE TABLE authors (
    id INTEGER PRIMARY KEY,
    actor TEXT NOT NULL,
    role TEXT NOT NULL,
    key TEXT NOT NULL,
    home TEXT NOT NULL,       -- the fingerprint of the key
    UNIQUE (actor, role, key)
  );

  CREATE TABLE entries (
    seq INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    time REAL NOT NULL,
    author INTEGER NOT NULL REFERENCES authors,
    channel INTEGER NOT NULL REFERENCES names,
    verb INTEGER NOT NULL REFERENCES names,
    effect INTEGER NOT NULL REFERENCES names,
    v INTEGER NOT NULL,
    artifact TEXT NOT NULL,
    anchor TEXT NOT NULL,
    caused_by BLOB NOT NULL,  -- hashes, end to end
    signature BLOB NOT NULL,  -- or text, if it is not base64url
    patch_hash BLOB NOT NULL,
    patch TEXT,               -- JSON, or NULL if it is stored apart
    extra TEXT                -- JSON of the fields that this format has no column for
  );

  CREATE INDEX by_time ON entries (time);
  CREATE INDEX by_channel ON entries (channel, time);
  CREATE INDEX by_verb ON entries (verb, time);
  CREATE INDEX by_channel_and_verb ON entries (channel, verb, time);
  CREATE INDEX by_artifact ON entries (artifact, verb);

  CREATE VIEW records AS
  SELECT seq, lower(hex(hash)) AS hash, time, v, actor, role, channels.name AS channel,
    artifact, anchor, verbs.name AS verb, patch, lower(hex(patch_hash)) AS patch_hash,
    effects.name AS effect, lower(hex(caused_by)) AS caused_by, key, signature, extra
  FROM entries
  JOIN authors ON authors.id = author
  JOIN names AS channels ON channels.id = entries.channel
  JOIN names AS verbs ON verbs.id = entries.verb
  JOIN names AS effects ON effects.id = entries.effect;
`;
