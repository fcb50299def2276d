import { createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Log } from '../common/log';
import type { Position } from './folds/order';
import { sha256 } from './hash';
import { loadKey } from './key-file';
import type { Entry } from './record';

const signInPool = promisify(sign);
const verifyInPool = promisify(verify);

/** A few homes sign all records, but a forger can make keys without end. */
const MOST_KEYS = 256;
const publicKeys = new Map<string, KeyObject>();

/** The key of one `QUIPU_HOME`, which names its actors and signs their records. */
export class Identity {
  readonly key: string;
  readonly home: string;
  readonly #privateKey: KeyObject;

  private constructor(privateKey: KeyObject) {
    this.#privateKey = privateKey;
    this.key = createPublicKey(privateKey).export({ format: 'jwk' }).x ?? '';
    this.home = fingerprint(this.key);
  }

  /** Makes the key on first use. A damaged one is an error: a new key would be another owner. */
  static async load(homeFolder: string, log?: Pick<Log, 'warn'>): Promise<Identity> {
    return new Identity(await loadKey(path.join(homeFolder, 'key.pem'), log));
  }

  sign(position: Position): string {
    return sign(null, signedBytes(position), this.#privateKey).toString('base64url');
  }

  /** The same off the main thread, which a burst of records would otherwise hold up. */
  async signAside(position: Position): Promise<string> {
    const signature = await signInPool(null, signedBytes(position), this.#privateKey);
    return signature.toString('base64url');
  }
}

export function fingerprint(key: string): string {
  return sha256(Buffer.from(key, 'base64url')).slice(0, 32);
}

export function hasValidSignature(entry: Entry): boolean {
  try {
    const key = publicKeyOf(entry.key);
    return verify(null, signedBytes(entry), key, Buffer.from(entry.signature, 'base64url'));
  } catch {
    return false;
  }
}

/** The same in the thread pool, so that many are checked on several cores. */
export async function hasValidSignatureAside(entry: Entry): Promise<boolean> {
  try {
    const signature = Buffer.from(entry.signature, 'base64url');
    return await verifyInPool(null, signedBytes(entry), publicKeyOf(entry.key), signature);
  } catch {
    return false;
  }
}

function publicKeyOf(x: string): KeyObject {
  const key =
    publicKeys.get(x) ?? createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  if (publicKeys.size === MOST_KEYS) {
    publicKeys.clear();
  }
  publicKeys.set(x, key);
  return key;
}

/** Time decides the order of records, so it is signed although it is not hashed. */
function signedBytes({ hash, time }: Position): Buffer {
  return Buffer.from(`quipu record ${hash} ${time}`);
}
