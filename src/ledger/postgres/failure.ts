import { DatabaseError } from 'pg';
import { codeOf, messageOf } from '../../common/errors';

/** Only `unreachable` and `busy` can be expected to pass by themselves. */
export type FailureKind =
  'url' | 'unreachable' | 'busy' | 'tls' | 'login' | 'database' | 'privilege' | 'version' | 'other';

/** A sentence for the user. It has no part of the URL, and no `cause`, which might. */
export class DatabaseFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

type Explanation = [codes: RegExp, kind: FailureKind, sentence: string];

/** By SQLSTATE or Node's code. Their own messages name the host, the user or the database. */
const EXPLANATIONS: Explanation[] = [
  [/^28P01$/, 'login', 'The database refused the user name or the password.'],
  [
    /^28000$/,
    'login',
    'The database does not let this user in this way. It may want TLS, a client certificate or another address.',
  ],
  [/^3D000$/, 'database', 'The server has no database of the name in the URL.'],
  [
    /^42501$/,
    'privilege',
    'The database user lacks a privilege. It must be able to connect, and to create the schema "quipu" or use all that is in it.',
  ],
  [/^25006$/, 'privilege', 'The database is read-only.'],
  [
    /^(26000|42P05)$/,
    'other',
    'The URL leads to a pooler in transaction mode. Use a direct connection, or a pooler in session mode.',
  ],
  [/^53300$/, 'busy', 'The database has no connection to spare.'],
  [/^53100$/, 'other', "The database's disk is full."],
  [/^(57014|55P03|40P01|40001)$/, 'busy', 'The database was too busy to finish a statement.'],
  [/^57P03$/, 'unreachable', 'The database is starting or stopping.'],
  [/^(57P0.|08...|ECONNRESET|EPIPE)$/, 'unreachable', 'The connection to the database was lost.'],
  [/^(ECONNREFUSED|ENOENT)$/, 'unreachable', 'No database is listening at that address.'],
  [/^(ENOTFOUND|EAI_.*)$/, 'unreachable', "The database's host name cannot be resolved."],
  [/^E(HOST|NET|ADDR)/, 'unreachable', "The database's host cannot be reached."],
  [/^ETIMEDOUT$/, 'unreachable', 'The database did not answer in time.'],
  [/ALTNAME/, 'tls', "The database's certificate is for another host than the one in the URL."],
  [/^CERT_(HAS_EXPIRED|NOT_YET)/, 'tls', "The database's certificate is out of date."],
  [/^ERR_SSL_.*ALERT/, 'tls', 'The database refused the TLS handshake or the client certificate.'],
  [
    /^ERR_OSSL/,
    'tls',
    'The files in sslcert and sslkey are not a certificate and its key, or sslpassword is wrong.',
  ],
  [
    /CERT|^UNABLE_TO_|^INVALID_CA$/,
    'tls',
    "The database's certificate is not from a trusted authority. Name the authority's file in sslrootcert.",
  ],
  [/^ERR_(SSL|TLS)/, 'tls', 'The TLS handshake with the database failed.'],
  // pg gives these no code.
  [/does not support SSL/, 'tls', 'The database does not offer TLS, which the URL requires.'],
  [/establishing an SSL/, 'unreachable', 'What answers at that address is not a ready PostgreSQL.'],
  [/^timeout expired/, 'unreachable', 'The database did not answer in time.'],
  [
    /^Connection terminated|not queryable/,
    'unreachable',
    'The connection to the database was lost.',
  ],
];

export function explain(error: unknown, secrets: string[]): DatabaseFailure {
  if (error instanceof DatabaseFailure) {
    return error;
  }
  const code = codeOf(error);
  const sign = typeof code === 'string' ? code : messageOf(error);
  const known = EXPLANATIONS.find(([codes]) => codes.test(sign));
  if (known) {
    return new DatabaseFailure(known[1], known[2]);
  }
  const said = secrets.reduce(
    (text, secret) => text.replaceAll(secret, '[hidden]'),
    error instanceof DatabaseError ? error.message : sign,
  );
  const line = said.replace(/\p{Cc}+/gu, ' ').slice(0, 300);
  return new DatabaseFailure('other', `The database failed: ${line}.`);
}
