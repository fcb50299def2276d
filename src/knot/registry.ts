import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../common/errors';
import { keyOf, knotsOf, type Knot, type RigDefinition } from './format/definitions';
import type { Logs } from './output/logs';

/** Logs which looms and knots have come and gone between two readings. Either may be none. */
export function logRegistrations(logs: Logs, before?: RigDefinition, after?: RigDefinition): void {
  const knotsIn = (rig?: RigDefinition): Knot[] => (rig ? knotsOf(rig) : []);
  const loomsIn = (rig?: RigDefinition): string[] => rig?.looms.map(({ id }) => id) ?? [];

  for (const loom of lacking(loomsIn(after), loomsIn(before), String)) {
    logs.ofLoom(loom, 'LoomStarted', {});
  }
  for (const { loom, id } of after ? lacking(knotsIn(before), knotsIn(after), keyOf) : []) {
    logs.ofLoom(loom, 'KnotDeregistered', { knot_id: id });
  }
  for (const { loom, id } of lacking(knotsIn(after), knotsIn(before), keyOf)) {
    logs.ofLoom(loom, 'KnotRegistered', { knot_id: id });
  }
  const fresh = lacking(after?.problems ?? [], before?.problems ?? [], JSON.stringify);
  for (const { file, message } of fresh) {
    const loom = path.basename(path.dirname(file));
    if (loomsIn(after).includes(loom)) {
      logs.ofLoom(loom, 'KnotParseWarning', { knot_file_name: path.basename(file), message });
    }
  }
  for (const loom of lacking(loomsIn(before), loomsIn(after), String)) {
    logs.ofLoom(loom, 'LoomStopped', {});
  }
}

/** Answers with the knots that have a folder now. */
export function ensureFolders(knots: Knot[], logs: Logs, warn: (message: string) => void): Knot[] {
  return knots.filter(({ loom, id, strandFolder: directory }) => {
    try {
      const isNew = !existsSync(directory);
      mkdirSync(directory, { recursive: true });
      if (isNew) {
        logs.ofLoom(loom, 'DirectoryCreated', { knot_id: id, directory });
      }
      return true;
    } catch (error) {
      warn(`The knot ${id} cannot watch ${directory}: ${messageOf(error)}`);
      return false;
    }
  });
}

function lacking<Item>(items: Item[], others: Item[], keyFor: (item: Item) => string): Item[] {
  const known = new Set(others.map((each) => keyFor(each)));
  return items.filter((each) => !known.has(keyFor(each)));
}
