import { readFile } from 'node:fs/promises';

/** V8's format: nodes and locations are rows of numbers, laid end to end. */
interface Snapshot {
  snapshot: { meta: { node_fields: string[]; node_types: [string[]]; location_fields: string[] } };
  nodes: number[];
  locations: number[];
  strings: string[];
}

export interface Heap {
  /** Of the program's data. Compiled code is left out, since it grows as functions get hot. */
  bytes: number;
  /** How many there are of each function and of each class, by its name and its place in the code. */
  counts: Map<string, number>;
}

const ENGINE_TYPES = ['code', 'hidden', 'object shape', 'synthetic'];

/** `scripts` has the address of each script by its id. */
export async function readHeap(file: string, scripts: Record<string, string>): Promise<Heap> {
  const { snapshot, nodes, locations, strings } = JSON.parse(
    await readFile(file, 'utf8'),
  ) as Snapshot;
  const { node_fields, node_types, location_fields } = snapshot.meta;
  const node = (at: number, field: string): number => nodes[at + node_fields.indexOf(field)];
  const typeOf = (at: number): string => node_types[0][node(at, 'type')];

  let bytes = 0;
  for (let at = 0; at < nodes.length; at += node_fields.length) {
    bytes += ENGINE_TYPES.includes(typeOf(at)) ? 0 : node(at, 'self_size');
  }

  const counts = new Map<string, number>();
  for (let at = 0; at < locations.length; at += location_fields.length) {
    const location = (field: string): number => locations[at + location_fields.indexOf(field)];
    const object = location('object_index');
    const script = scripts[location('script_id')] ?? 'an unknown script';
    const place = `${script}:${location('line') + 1}:${location('column') + 1}`;
    const kind = `${typeOf(object)} "${strings[node(object, 'name')]}" of ${place}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return { bytes, counts };
}
