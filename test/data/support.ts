import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hashContent, hashPatch } from '../../src/ledger/hash';
import { Identity } from '../../src/ledger/identity';
import type { Entry } from '../../src/ledger/record';
import type { RoomClient } from '../../src/room/client';
import { exportChunks } from '../../src/room/data/export';
import { readStoredLedger } from '../../src/room/data/stored-ledger';
import { newId } from '../../src/room/ids';
import type { Site } from '../support/room';
import { tempFolder } from '../support/sandbox';

type Fields = Partial<Entry> & { artifact?: string };

export function exportOf(site: Site): Promise<string> {
  return readStoredLedger(site.options, async (store) => {
    let text = '';
    for await (const chunk of exportChunks(store)) {
      text += chunk.text;
    }
    return text;
  });
}

export function entriesIn(text: string): Entry[] {
  const lines = text.split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

export function jsonLines(entries: unknown[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
}

export function fileWith(contents: string | Buffer): string {
  const file = path.join(tempFolder(), 'backup.jsonl');
  writeFileSync(file, contents);
  return file;
}

export function importInto(room: RoomClient, contents: string | Buffer, id = newId()) {
  return room.run({ type: 'importLedger', id, file: fileWith(contents), name: 'backup.jsonl' });
}

/** Makes two sites one home, as after restoring the key from a backup. */
export async function shareKey(from: Site, to: Site): Promise<void> {
  await Identity.load(from.home);
  cpSync(path.join(from.home, 'key.pem'), path.join(to.home, 'key.pem'));
}

/** Makes sound records with any content, each later than the one before. */
export class Signer {
  #count = 0;

  private constructor(private readonly identity: Identity) {}

  static async of(home = tempFolder()): Promise<Signer> {
    return new Signer(await Identity.load(home));
  }

  sign({ artifact, ...fields }: Fields = {}): Entry {
    const { identity } = this;
    const number = ++this.#count;
    const patch = fields.patch ?? { status: `Größe ${number} 🧶` };
    const content = {
      v: 1,
      actor: `owner@${identity.home}`,
      role: 'owner',
      channel: 'room',
      target: { artifact: artifact ?? `status:${number}`, anchor: '' },
      verb: 'status.set',
      patch,
      patch_hash: hashPatch(patch),
      effect: 'pure',
      caused_by: [],
      time: 1000 + number,
      ...fields,
    };
    const hash = hashContent(content);
    const signature = identity.sign({ hash, time: content.time });
    return { hash, ...content, key: identity.key, signature };
  }

  /** Each is caused by the one before. */
  chain(length: number): Entry[] {
    const entries: Entry[] = [];
    while (entries.length < length) {
      entries.push(this.sign({ caused_by: entries.slice(-1).map(({ hash }) => hash) }));
    }
    return entries;
  }
}
