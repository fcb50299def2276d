import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { StrandKind } from '../../ledger/rig-patches';
import { append, timestamp } from './write';

const SEPARATOR = '\n---\n';
/** Only so much of a tie-off's end is ever read, so that a run costs the same at any length. */
const TAIL_BYTES = 1024 * 1024;
/** With its second line, so that a heading in a reply is not taken for one. */
const SECTION_START = /\n---\n(?=## .+ triggered by \w+ .+\nTimestamp: )/;

export interface Section {
  knot: string;
  kind: StrandKind;
  strand: string;
  /** Lines that follow the timestamp. */
  facts?: Record<string, string | undefined>;
  body: string;
}

export function appendSection(file: string, section: Section): void {
  const { knot, kind, strand, facts = {}, body } = section;
  const lines = [
    `## ${knot} triggered by ${kind} ${strand}`,
    `Timestamp: ${timestamp()}`,
    ...Object.entries(facts).flatMap(([key, value]) => (value ? `${key}: ${value}` : [])),
  ];
  append(file, `${sizeOf(file) > 0 ? SEPARATOR : ''}${lines.join('\n')}${SEPARATOR}${body}`);
}

/** The latest sections about exactly this strand, oldest first. */
export function lastSections(file: string, strand: string, count: number): string[] {
  const isAbout = (section: string): boolean =>
    /^## .+? triggered by \w+ (.+)\n/.exec(section)?.[1] === strand;
  return tailOf(file).replaceAll('\r\n', '\n').split(SECTION_START).filter(isAbout).slice(-count);
}

function tailOf(file: string): string {
  const size = sizeOf(file);
  if (size === 0) {
    return '';
  }
  const bytes = Buffer.alloc(Math.min(size, TAIL_BYTES));
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, bytes, 0, bytes.length, size - bytes.length);
  } finally {
    closeSync(descriptor);
  }
  return bytes.toString();
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}
