import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { PostgresServer, type ServerOptions } from './postgres/server';

export { PASSWORD, PostgresServer, type Database } from './postgres/server';

/** A server for this test alone, which it may stop and restart. */
export async function startPostgres(options?: ServerOptions): Promise<PostgresServer> {
  const server = new PostgresServer(options);
  onTestFinished(() => server.dispose());
  await server.start();
  return server;
}

/** A server for all the tests of a file. Each takes a database of its own with `newDatabase`. */
export function postgresForFile(options?: ServerOptions): PostgresServer {
  const server = new PostgresServer(options);
  beforeAll(() => server.start());
  afterAll(() => server.dispose());
  return server;
}
