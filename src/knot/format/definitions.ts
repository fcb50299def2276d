import type { Problem } from '../../room/rig/views';

export type { Problem };

/** A rig as its files say. All paths are absolute. */
export interface RigDefinition {
  name: string;
  folder: string;
  looms: Loom[];
  profiles: Profile[];
  problems: Problem[];
}

export interface Loom {
  /** The name of its folder, with `-loom`. */
  id: string;
  folder: string;
  /** Those without an error. */
  knots: Knot[];
}

export interface Knot {
  id: string;
  loom: string;
  file: string;
  profile: string;
  /** For a subscriber, where its events are delivered. */
  strandFolder: string;
  /** A producer that ends in `-loom` is any knot of that loom. */
  event?: { producer: string; id: string; description?: string };
  isVersioned: boolean;
  prompt: string;
  /** The line of each key. */
  lines: Record<string, number>;
}

export interface Profile {
  /** The name of its file, by which knots refer to it. */
  ref: string;
  file: string;
  name: string;
  agent?: string;
  provider?: string;
  model?: string;
  modelRef?: string;
  thinkingLevel?: string;
  /** As permission rules. */
  tools: string[];
  /** In seconds. */
  timeout?: number;
  prompt: string;
  lines: Record<string, number>;
}

/** What a file gives: its value unless it has an error, and all that is wrong with it. */
export interface Parsed<Value> {
  value?: Value;
  problems: Problem[];
}

/** Where a rig is, and what `~` means in its files. */
export interface RigPlace {
  /** The project: the folder that holds the rig. */
  root: string;
  folder: string;
  userHome: string;
}

/** Names may repeat across looms. */
export function keyOf({ loom, id }: Pick<Knot, 'loom' | 'id'>): string {
  return `${loom}/${id}`;
}

export function knotsOf({ looms }: RigDefinition): Knot[] {
  return looms.flatMap(({ knots }) => knots);
}
