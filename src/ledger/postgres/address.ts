import { userInfo } from 'node:os';
import { DatabaseFailure } from './failure';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type SslMode = (typeof SSL_MODES)[number];

const OPTIONS = [
  ...['host', 'port', 'user', 'password', 'dbname', 'options', 'application_name'],
  ...['connect_timeout', 'channel_binding', 'ssl', 'sslmode', 'sslnegotiation'],
  ...['sslrootcert', 'sslcert', 'sslkey', 'sslpassword', 'sslcrl'],
];

/** A value that is misspelt must not mean less protection. */
const CHOICES = {
  ssl: ['true', '1', 'require', 'false', '0'],
  sslmode: SSL_MODES,
  sslnegotiation: ['postgres', 'direct'],
  channel_binding: ['disable', 'prefer', 'require'],
};

/** Found in the URLs that providers hand out, and of no consequence here. */
const PASSED_OVER = /^(keepalives.*|target_session_attrs|client_encoding|uselibpqcompat|schema)$/;

const URL_PARTS =
  /^postgres(?:ql)?:\/\/(?:(?<user>[^:@/]*)(?::(?<password>[^/]*))?@)?(?<host>\[[^\]]+\]|[^:/?,@]*)(?::(?<port>\d*))?(?:\/(?<dbname>[^?@]*))?(?:\?(?<query>.*))?$/;

/** All that decides a connection. Nothing comes from `PG*` variables or from libpq's files. */
export interface Address {
  host: string;
  port: number;
  user: string;
  database: string;
  sslMode: SslMode;
  connectTimeoutMs: number;
  /** By libpq's names, decoded. */
  options: Partial<Record<string, string>>;
  /** What no message may hold. */
  secrets: string[];
}

/**
 * Reads a URL as libpq does. pg's own parser takes `prefer` and `require` for `verify-full`, and
 * prints a warning about it.
 */
export function parseAddress(url: string): Address {
  const { query = '', ...parts } = URL_PARTS.exec(url.trim())?.groups ?? refuseShape();
  const written = [...Object.entries<string | undefined>(parts), ...pairsOf(query)];
  const options: Address['options'] = Object.fromEntries(
    written.flatMap(([name, value]) => (value ? [[name, decode(value)]] : [])),
  );
  refuseUnknownChoices(options);
  const user = options.user ?? userInfo().username;
  const host = options.host?.replace(/^\[(.*)\]$/, '$1') ?? 'localhost';
  const secrets = [url.trim(), parts.password, options.password, options.sslpassword];
  return {
    host,
    port: numberIn(options, 'port', 65_535) ?? 5432,
    user,
    database: options.dbname ?? user,
    sslMode: host.startsWith('/') ? 'disable' : sslModeOf(options),
    connectTimeoutMs: (numberIn(options, 'connect_timeout', 3600) || 10) * 1000,
    options,
    secrets: secrets.flatMap((secret) => secret || []),
  };
}

function pairsOf(query: string): [string, string][] {
  const pairs = query
    .split('&')
    .filter(Boolean)
    .map((pair): [string, string] => {
      const [name = '', ...value] = pair.split('=');
      return [name, value.join('=')];
    })
    .filter(([name]) => !PASSED_OVER.test(name));
  // A misspelt sslmode must not pass. It is not named, since it may be the rest of a password.
  if (pairs.some(([name]) => !OPTIONS.includes(name))) {
    refuse(`has an option that Quipu does not know. It knows ${OPTIONS.join(', ')}`);
  }
  return pairs;
}

function refuseUnknownChoices(options: Address['options']): void {
  for (const [name, choices] of Object.entries<readonly string[]>(CHOICES)) {
    const value = options[name];
    if (value !== undefined && !choices.includes(value)) {
      refuse(`has a value for ${name} that is none of ${choices.join(', ')}`);
    }
  }
}

function sslModeOf({ sslmode, ssl, sslrootcert }: Address['options']): SslMode {
  const bySwitch = ssl === 'false' || ssl === '0' ? 'disable' : 'require';
  const implied = sslrootcert === 'system' ? 'verify-full' : ssl ? bySwitch : 'prefer';
  const mode = SSL_MODES.find((each) => each === sslmode) ?? implied;
  if (sslrootcert === 'system' && mode !== 'verify-full') {
    refuse('has sslrootcert=system, which needs sslmode=verify-full');
  }
  if (mode === 'verify-ca' && !sslrootcert) {
    refuse("has sslmode=verify-ca, which needs the authority's file in sslrootcert");
  }
  return mode;
}

function numberIn(options: Address['options'], name: string, most: number): number | undefined {
  const text = options[name];
  if (text !== undefined && !(/^\d+$/.test(text) && Number(text) <= most)) {
    refuse(`has a ${name} that is not a number up to ${most}`);
  }
  return text === undefined ? undefined : Number(text);
}

function decode(text: string): string {
  try {
    return text.includes('%00') ? refuseShape() : decodeURIComponent(text);
  } catch {
    return refuseShape();
  }
}

function refuseShape(): never {
  refuse(
    'is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE, with one host. ' +
      'In a password, write / as %2F and % as %25',
  );
}

function refuse(fault: string): never {
  throw new DatabaseFailure('url', `The database URL ${fault}.`);
}
