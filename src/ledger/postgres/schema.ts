import type { Client } from 'pg';
import { DatabaseFailure } from './failure';

const SCHEMA_VERSION = 1;

export const VERSION = 'SELECT max(version) AS version FROM quipu.format';
export const IS_KNOWN_VERSION = `coalesce((${VERSION}), 0) <= ${SCHEMA_VERSION}`;

/** The one channel of NOTIFY. Its payload is the room's name. */
export const CHANNEL = 'quipu';

/** "quipu" in ASCII. */
const CREATION_LOCK = 0x7175697075;
const OLDEST_SERVER = 130000;

/**
 * JSON is kept as text, since jsonb refuses NUL and half a surrogate pair. Triggers, and not the
 * clients, do what the feed relies on, so that it also sees what is done with plain SQL.
 */
const SCHEMA = `
  CREATE TABLE quipu.format (version integer NOT NULL);
  INSERT INTO quipu.format VALUES (${SCHEMA_VERSION});

  CREATE TABLE quipu.rooms (room text PRIMARY KEY, founder text NOT NULL, founding text NOT NULL);

  CREATE TABLE quipu.records (
    seq bigserial PRIMARY KEY,
    room text COLLATE "C" NOT NULL,
    hash text COLLATE "C" NOT NULL,
    time numeric NOT NULL,
    v bigint NOT NULL,
    actor text NOT NULL,
    role text NOT NULL,
    channel text NOT NULL,
    artifact text NOT NULL,
    anchor text NOT NULL,
    verb text NOT NULL,
    effect text NOT NULL,
    caused_by text NOT NULL,            -- hashes, with spaces between
    key text NOT NULL,
    signature text NOT NULL,
    patch_hash text NOT NULL,
    patch text,                         -- JSON, or NULL when it is gone
    extra text,                         -- JSON of the fields that have no column
    erased text,                        -- JSON
    home text NOT NULL DEFAULT '',      -- the fingerprint of the key
    imported boolean NOT NULL DEFAULT false,
    synced boolean NOT NULL DEFAULT false,
    arrived timestamptz NOT NULL DEFAULT clock_timestamp(),
    tx xid8 NOT NULL,                   -- the transaction that wrote it last
    size bigint NOT NULL,
    UNIQUE (hash, room)
  );
  -- The condition keeps it for the feed. Without statistics a search for one hash would walk it.
  CREATE INDEX records_by_tx ON quipu.records (room, tx, seq) WHERE tx IS NOT NULL;
  CREATE INDEX records_by_time ON quipu.records (time);
  CREATE INDEX records_by_artifact ON quipu.records (left(artifact, 200));

  CREATE FUNCTION quipu.stamp() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    NEW.tx := pg_current_xact_id();
    NEW.size := octet_length(concat(NEW.hash, NEW.time, NEW.actor, NEW.role, NEW.channel,
      NEW.artifact, NEW.anchor, NEW.verb, NEW.effect, NEW.caused_by, NEW.key, NEW.signature,
      NEW.patch_hash, NEW.patch, NEW.extra, NEW.erased, NEW.home));
    PERFORM pg_notify('${CHANNEL}', NEW.room);
    RETURN NEW;
  END $$;
  CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON quipu.records
    FOR EACH ROW EXECUTE FUNCTION quipu.stamp();
  ALTER TABLE quipu.records ENABLE ALWAYS TRIGGER stamp;

  -- Quipu deletes no record. When somebody does, the room's members are to push theirs again.
  CREATE TABLE quipu.losses (room text PRIMARY KEY, tx xid8 NOT NULL);
  CREATE FUNCTION quipu.note_loss() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO quipu.losses VALUES (OLD.room, pg_current_xact_id())
      ON CONFLICT (room) DO UPDATE SET tx = excluded.tx WHERE losses.tx <> excluded.tx;
    PERFORM pg_notify('${CHANNEL}', OLD.room);
    RETURN NULL;
  END $$;
  CREATE TRIGGER deleted AFTER DELETE ON quipu.records
    FOR EACH ROW EXECUTE FUNCTION quipu.note_loss();
  CREATE TRIGGER renamed AFTER UPDATE OF room, hash ON quipu.records
    FOR EACH ROW WHEN (OLD.room <> NEW.room OR OLD.hash <> NEW.hash)
    EXECUTE FUNCTION quipu.note_loss();

  CREATE TABLE quipu.leases (
    room text NOT NULL,
    name text NOT NULL,
    holder text NOT NULL,
    until timestamptz NOT NULL,
    done boolean NOT NULL DEFAULT false,
    PRIMARY KEY (room, name)
  );
`;

const SURVEY = `SELECT current_setting('server_version_num')::integer AS server,
  current_setting('server_encoding') AS encoding,
  EXISTS (SELECT FROM pg_namespace WHERE nspname = 'quipu') AS "hasSchema",
  EXISTS (SELECT FROM pg_tables WHERE schemaname = 'quipu' AND tablename = 'format') AS "hasTables"`;

interface Survey {
  server: number;
  encoding: string;
  hasSchema: boolean;
  hasTables: boolean;
}

/** Creates the tables unless they are there. After a failure the connection is to be dropped. */
export async function ensureSchema(client: Client): Promise<void> {
  if (!(await survey(client)).hasTables) {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${CREATION_LOCK})`);
    const { hasSchema, hasTables } = await survey(client);
    // An administrator may have made the schema, for a user who could not.
    if (!hasTables) {
      await client.query(hasSchema ? SCHEMA : `CREATE SCHEMA quipu; ${SCHEMA}`);
    }
    await client.query('COMMIT');
  }
  const { rows } = await client.query<{ version: number | null }>(VERSION);
  const version = rows[0]?.version ?? null;
  refuseNewer(version);
  // Every table was emptied.
  if (version === null) {
    await client.query(`INSERT INTO quipu.format VALUES (${SCHEMA_VERSION})`);
  }
}

export function refuseNewer(version: number | null): void {
  if (version !== null && version > SCHEMA_VERSION) {
    throw new DatabaseFailure(
      'version',
      `The database has version ${version} of Quipu's tables, and this Quipu knows only ` +
        `version ${SCHEMA_VERSION}. Update Quipu. Nothing was changed.`,
    );
  }
}

async function survey(client: Client): Promise<Survey> {
  const [found] = (await client.query<Survey>(SURVEY)).rows;
  if (!found || found.server < OLDEST_SERVER) {
    throw new DatabaseFailure('version', 'Sharing needs PostgreSQL 13 or newer.');
  }
  if (found.encoding !== 'UTF8') {
    throw new DatabaseFailure('database', 'Sharing needs a database whose encoding is UTF8.');
  }
  return found;
}
