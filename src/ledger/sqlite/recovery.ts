import { existsSync } from 'node:fs';
import path from 'node:path';
import type { SqlJsStatic } from 'sql.js';
import type { Layout } from './format';
import { Journal, type JournalContent } from './journal';
import { readSnapshot } from './snapshot';
import { Table } from './table';

export interface Recovery {
  /** All that the files hold. */
  table: Table;
  journal: JournalContent;
  /** The size of the database that was loaded; 0 if there was none. */
  databaseSize: number;
  /** What was wrong but could be got around, as sentences. */
  faults: string[];
}

/**
 * Reads a store without changing it: the first sound copy of the database, then the journal on top.
 *
 * The journal is read first, and a checkpoint replaces it last. So even beside a live writer the
 * database is never older than the journal, and the two give a state that the store has been in.
 */
export function recover(sqlite: SqlJsStatic, layout: Layout): Recovery {
  const journal = new Journal(layout.journal).read();
  const { table, databaseSize, faults } = loadDatabase(sqlite, layout, journal);
  if (!journal.header && table.lastSeq > 0) {
    faults.push(lostJournal(layout));
  }
  table.transaction(() => journal.batches.flat().forEach((entry) => table.add(entry)));
  return { table, journal, databaseSize, faults };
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

function loadDatabase(
  sqlite: SqlJsStatic,
  layout: Layout,
  journal: JournalContent,
): Omit<Recovery, 'journal'> {
  const needed = journal.header?.follows ?? 0;
  const faults: string[] = [];
  let isAnyPresent = false;
  for (const file of [layout.database, layout.spare]) {
    const { bytes, fault } = readSnapshot(file);
    isAnyPresent ||= bytes !== undefined;
    if (fault !== undefined) {
      faults.push(`${file} ${fault}`);
      continue;
    }
    const table = new Table(sqlite, bytes);
    if (table.lastSeq >= needed) {
      return { table, databaseSize: bytes.length, faults: faults.map(passedOver) };
    }
    faults.push(`${file} is out of date (it has ${table.lastSeq} of ${needed} records)`);
    table.close();
  }
  const isNew = !isAnyPresent && needed === 0;
  if (isNew || journal.header?.follows === 0) {
    return {
      table: new Table(sqlite),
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
