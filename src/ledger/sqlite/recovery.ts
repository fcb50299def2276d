import { existsSync } from 'node:fs';
import path from 'node:path';
import type { SqlJsStatic } from 'sql.js';
import type { Layout } from './format';
import { Journal, type JournalContent } from './journal';
import { Records } from './records';
import type { ShelfOptions } from './shelf';
import { readSnapshot } from './snapshot';
import { Table } from './table';
import { volumesOnDisk } from './volume-folder';

export interface Recovery {
  /** All that the files hold. */
  records: Records;
  journal: JournalContent;
  /** The size of the database that was loaded; 0 if there was none. */
  databaseSize: number;
  /** What was wrong but could be got around, as sentences. */
  faults: string[];
}

export interface RecoveryOptions extends ShelfOptions {
  /** The bytes of the database, if they have been read already and nothing else may write it. */
  database?: Buffer;
}

/**
 * Reads a store without changing it: the first sound copy of the database, then the journal on top.
 *
 * The journal is read first, and a checkpoint replaces it last. So even beside a live writer the
 * database is never older than the journal, and the two give a state that the store has been in.
 */
export function recover(sqlite: SqlJsStatic, layout: Layout, options: RecoveryOptions): Recovery {
  const onDisk = volumesOnDisk(layout.volumes);
  const recovery = load(sqlite, layout, options);
  const { records, journal, faults } = recovery;
  records.shelf.volumes.forEach(({ files }) => files.refuseIfMissing());
  if (!journal.header && records.lastSeq > 0) {
    faults.push(lostJournal(layout));
  }
  records.recent.transaction(() => journal.batches.flat().forEach((entry) => records.add(entry)));
  // A checkpoint deletes the volumes that are not listed, and this one has records of its own.
  const ahead = onDisk.find(({ lastSeq }) => lastSeq > records.lastSeq);
  if (ahead) {
    throw new Error(
      `The ledger cannot be opened: ${ahead.file} has records up to number ${ahead.lastSeq}, but ` +
        `${layout.database} and its journal know of only ${records.lastSeq}. Nothing was ` +
        'changed. Restore the whole folder from one backup, or move that volume away.',
    );
  }
  return recovery;
}

/** What is wrong with the files now, as sentences. */
export function inspect(layout: Layout): string[] {
  const journal = new Journal(layout.journal).read();
  const faults = journal.damagedLines.map((line) => damagedLine(layout, line));
  if (journal.torn && journal.isTerminated) {
    faults.push(
      `The last line of ${layout.journal} is damaged, so its records are left out. ` +
        'It will be set aside when the room is next opened.',
    );
  }
  if (existsSync(layout.erasing)) {
    faults.push(
      `An erasure has yet to reach every file in ${path.dirname(layout.erasing)}. ` +
        'It will be finished when the room is next opened.',
    );
  }
  for (const file of [layout.database, layout.spare]) {
    const { bytes, fault } = readSnapshot(file);
    if (fault && (bytes ?? journal.header?.follows)) {
      faults.push(passedOver(`${file} ${fault}`));
    }
  }
  return faults;
}

export function damagedLine(layout: Layout, line: number): string {
  return (
    `Line ${line} of ${layout.journal} is damaged (wrong checksum), so its records cannot be ` +
    'read. Restore the file from a backup, or copy it and delete that line to go on without them.'
  );
}

/** A writer may delete a volume's earlier version just after the database that lists it was read. */
function load(sqlite: SqlJsStatic, layout: Layout, options: RecoveryOptions): Recovery {
  let lackedBefore = '';
  for (;;) {
    const journal = new Journal(layout.journal).read();
    const loaded = loadDatabase(sqlite, layout, options, journal);
    const lacking = loaded.records.shelf.volumes.filter(({ files }) => files.lacksCopy);
    const lacked = lacking.map(({ listing }) => listing.name).join();
    if (lacked === '' || lacked === lackedBefore) {
      return { ...loaded, journal };
    }
    lackedBefore = lacked;
    loaded.records.close();
  }
}

function loadDatabase(
  sqlite: SqlJsStatic,
  layout: Layout,
  { database, ...options }: RecoveryOptions,
  journal: JournalContent,
): Omit<Recovery, 'journal'> {
  const needed = journal.header?.follows ?? 0;
  const faults: string[] = [];
  let isAnyPresent = false;
  for (const file of [layout.database, layout.spare]) {
    const { bytes, fault } = readSnapshot(file, file === layout.database ? database : undefined);
    isAnyPresent ||= bytes !== undefined;
    if (fault !== undefined) {
      faults.push(`${file} ${fault}`);
      continue;
    }
    const records = new Records(sqlite, new Table(sqlite, bytes), options);
    if (records.lastSeq >= needed) {
      return { records, databaseSize: bytes.length, faults: faults.map(passedOver) };
    }
    faults.push(`${file} is out of date (it has ${records.lastSeq} of ${needed} records)`);
    records.close();
  }
  const isNew = !isAnyPresent && needed === 0;
  if (isNew || journal.header?.follows === 0) {
    return {
      records: new Records(sqlite, new Table(sqlite), options),
      databaseSize: 0,
      faults: isNew ? [] : faults.map(passedOver),
    };
  }
  throw new Error(
    `The ledger cannot be opened: ${faults.join(', and ')}. Nothing was changed. Restore either ` +
      `file from a backup, or move ${path.dirname(layout.database)} away to start an empty ledger.`,
  );
}

function passedOver(fault: string): string {
  return `${fault}. No record is lost: Quipu rebuilds it from the other files when it next writes.`;
}

function lostJournal(layout: Layout): string {
  return (
    `${layout.journal} is missing or has lost its start, so records written after the last ` +
    'checkpoint may be gone. A new one is started when the room is opened.'
  );
}
