import { expect } from 'vitest';
import type { Database } from './server';

/** For `ServerOptions.settings`: a commit that asks for a standby's answer waits for ever. */
export const ABSENT_STANDBY = { synchronous_standby_names: 'absent', synchronous_commit: 'local' };

const INSTALL = `
  CREATE TABLE public.stalled (verb text);
  GRANT SELECT ON public.stalled TO quipu;
  CREATE FUNCTION public.stall() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    PERFORM set_config('synchronous_commit', 'on', true) FROM public.stalled WHERE verb = NEW.verb;
    RETURN NULL;
  END $$;
  CREATE TRIGGER stall AFTER INSERT ON quipu.records FOR EACH ROW EXECUTE FUNCTION public.stall()`;

const WAITING = `SELECT wait_event FROM pg_stat_activity
  WHERE datname = current_database() AND backend_xid IS NOT NULL
    AND wait_event IN ('SyncRep', 'object')
  ORDER BY wait_event`;

/**
 * Holds writes in mid-flight, so that a fault is sure to hit them. The first is committed and its
 * writer is never told. The others have inserted their rows, and queue behind it for the lock that
 * a commit with NOTIFY takes. So a fault leaves both outcomes that a writer cannot tell apart.
 */
export class Stalls {
  private constructor(private readonly database: Database) {}

  /** The server needs `ABSENT_STANDBY`, and the database Quipu's tables. */
  static async install(database: Database): Promise<Stalls> {
    await database.sql(INSTALL);
    return new Stalls(database);
  }

  async beginAt(verb: string): Promise<void> {
    await this.database.sql('INSERT INTO public.stalled VALUES ($1)', [verb]);
  }

  /** Waits until so many writes hang. They go on hanging, and later ones do not stall. */
  async caught(writes: number): Promise<void> {
    const waits = async () => (await this.database.sql(WAITING)).map((row) => row.wait_event);
    await expect.poll(waits).toEqual(['SyncRep', ...Array(writes - 1).fill('object')]);
    await this.database.sql('DELETE FROM public.stalled');
  }
}
