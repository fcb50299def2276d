import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { createSecureContext, type ConnectionOptions } from 'node:tls';
import { Client } from 'pg';
import { codeOf, messageOf } from '../../common/errors';
import type { Address } from './address';
import { DatabaseFailure } from './failure';

/** Routers forget a connection that has been idle for some minutes, and tell neither end. */
const KEEP_ALIVE_MS = 30_000;

/** Opens one connection, with or without TLS as libpq would choose. */
export async function connect(address: Address, signal?: AbortSignal): Promise<Client> {
  const { sslMode } = address;
  const tls = sslMode !== 'disable' && (await tlsOptionsOf(address));
  try {
    return await attempt(address, sslMode !== 'allow' && tls, signal);
  } catch (error) {
    const wantsOtherWay = codeOf(error) === '28000' || /not support SSL/.test(messageOf(error));
    if (!wantsOtherWay || (sslMode !== 'allow' && sslMode !== 'prefer')) {
      throw error;
    }
    return attempt(address, sslMode === 'allow' && tls, signal);
  }
}

async function attempt(
  address: Address,
  ssl: ConnectionOptions | false,
  signal: AbortSignal | undefined,
): Promise<Client> {
  signal?.throwIfAborted();
  const { host, port, user, database, options } = address;
  const mustBind = options.channel_binding === 'require';
  const binding = { isOffered: false, isProved: false };
  const client = new Client({
    host,
    port,
    user,
    database,
    ssl,
    // As a function it keeps pg from looking in PGPASSWORD and .pgpass.
    password: () => (mustBind && !binding.isOffered ? refuseUnbound() : passwordOf(address)),
    sslnegotiation: ssl && options.sslnegotiation === 'direct' ? 'direct' : 'postgres',
    enableChannelBinding: Boolean(ssl) && options.channel_binding !== 'disable',
    application_name: options.application_name ?? 'quipu',
    client_encoding: 'utf8',
    connectionTimeoutMillis: address.connectTimeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
  });
  // pg fills these from the environment unless they have a value, and they have no neutral one.
  const { connectionParameters } = client as unknown as { connectionParameters: object };
  Object.assign(connectionParameters, { options: options.options, replication: undefined });
  client.connection
    .on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
      binding.isOffered = Boolean(ssl) && mechanisms.includes('SCRAM-SHA-256-PLUS');
    })
    .on('authenticationSASLFinal', () => (binding.isProved = binding.isOffered));
  const giveUp = (): void => void client.connection.stream.destroy();
  signal?.addEventListener('abort', giveUp);
  try {
    // Whatever is waiting gets the error too. Without a listener it would end the process.
    await client.on('error', () => undefined).connect();
    return mustBind && !binding.isProved ? refuseUnbound() : client;
  } catch (error) {
    giveUp();
    throw error;
  } finally {
    signal?.removeEventListener('abort', giveUp);
  }
}

async function tlsOptionsOf({ sslMode, options }: Address): Promise<ConnectionOptions> {
  const read = async (name: string): Promise<Buffer | undefined> => {
    const file = options[name]?.replace(/^~(?=[/\\])/, homedir);
    try {
      return file === undefined ? undefined : await readFile(file);
    } catch (error) {
      const message = `The file in the URL's ${name} cannot be read (${String(codeOf(error))}).`;
      throw new DatabaseFailure('tls', message);
    }
  };
  const ca = options.sslrootcert === 'system' ? undefined : await read('sslrootcert');
  const secureContext = createSecureContext({
    ca,
    crl: await read('sslcrl'),
    cert: await read('sslcert'),
    key: await read('sslkey'),
    passphrase: options.sslpassword,
  });
  // `ca` is given again for the editor, which adds the system's authorities where it sees none.
  return sslMode === 'verify-full'
    ? { secureContext, ca, rejectUnauthorized: true }
    : { secureContext, ca, rejectUnauthorized: Boolean(ca), checkServerIdentity: () => undefined };
}

function passwordOf({ options }: Address): string {
  if (options.password === undefined) {
    throw new DatabaseFailure('login', 'The database wants a password, and the URL has none.');
  }
  return options.password;
}

function refuseUnbound(): never {
  throw new DatabaseFailure(
    'tls',
    'The database does not offer channel binding, which the URL requires.',
  );
}
