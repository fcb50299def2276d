import { createPrivateKey, generateKeyPairSync, randomUUID, type KeyObject } from 'node:crypto';
import { existsSync, linkSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { attempt } from '../common/attempt';
import { codeOf, messageOf } from '../common/errors';
import type { Log } from '../common/log';
import { sha256 } from './hash';
import { keepAside, makeFolder, PRIVATE_FILE, syncFolder, writing } from './sqlite/files';

/**
 * Any 32 bytes are an Ed25519 key, so a flipped bit would silently make another owner. The file
 * therefore has the key once more, with a checksum, on a line that readers of PEM pass over.
 */
const SPARE = /Spare copy: (?<der>[\w+/=]+) (?<checksum>[0-9a-f]{16})/;

/** Makes the key on first use. One that cannot be mended is an error, and is left as it is. */
export async function loadKey(file: string, log?: Pick<Log, 'warn'>): Promise<KeyObject> {
  if (!existsSync(file)) {
    createKeyFile(file);
  }
  try {
    const bytes = await readFile(file);
    const spare = spareIn(bytes.toString());
    if (spare && !attempt(() => createPrivateKey(bytes).equals(spare))) {
      mend(file, bytes, spare, log);
    }
    return spare ?? createPrivateKey(bytes);
  } catch (error) {
    const reason = String(codeOf(error)).startsWith('ERR_OSSL')
      ? 'it is damaged. Restore it from a backup. Or move it away to get a new key, under which ' +
        'your earlier conversations can be read but not continued.'
      : messageOf(error);
    throw new Error(`Cannot use the signing key ${file}: ${reason}`, { cause: error });
  }
}

function spareIn(text: string): KeyObject | undefined {
  const { der = '', checksum } = SPARE.exec(text)?.groups ?? {};
  return checksum === checksumOf(der)
    ? createPrivateKey({ key: der, encoding: 'base64', format: 'der', type: 'pkcs8' })
    : undefined;
}

/** On a full or read-only disk the spare copy goes on serving. */
function mend(file: string, damaged: Buffer, key: KeyObject, log?: Pick<Log, 'warn'>): void {
  const kept = attempt(() => {
    const aside = keepAside(file, 'damaged', damaged);
    put(file, key, renameSync);
    return aside;
  });
  const outcome = kept ? `It was rebuilt, and the damaged file is kept as ${kept}.` : '';
  log?.warn(`${file} was damaged, but the spare copy of the key in it is sound. ${outcome}`.trim());
}

function createKeyFile(file: string): void {
  makeFolder(path.dirname(file));
  put(file, generateKeyPairSync('ed25519').privateKey, (draft) => {
    try {
      // Unlike a rename, a link never replaces the key of a process that started at the same moment.
      linkSync(draft, file);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') {
        throw error;
      }
    }
  });
}

/** The draft has a name of its own, since no lease keeps other processes from writing the key. */
function put(file: string, key: KeyObject, place: (draft: string, file: string) => void): void {
  const pem = key.export({ format: 'pem', type: 'pkcs8' }).toString();
  const der = key.export({ format: 'der', type: 'pkcs8' }).toString('base64');
  const text = `${pem}Spare copy: ${der} ${checksumOf(der)}\n`;
  const draft = `${file}.${randomUUID()}`;
  writing(file, () => {
    try {
      writeFileSync(draft, text, { mode: PRIVATE_FILE, flush: true });
      place(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
    syncFolder(path.dirname(file));
  });
}

function checksumOf(text: string): string {
  return sha256(text).slice(0, 16);
}
