import { existsSync } from 'node:fs';
import path from 'node:path';
import { produces } from '../format/cross-check';
import { knotsOf, type Knot, type RigDefinition } from '../format/definitions';
import type { Section } from '../output/tie-off';
import { timestamp, writeWhole } from '../output/write';

/** What a knot announces in its reply. The id `None` says that nothing has happened. */
export interface KnotEvent {
  id: string;
  fields: Record<string, string>;
  prose: string;
}

/** An event, as the strand of a knot that waited for it. */
export interface Delivery {
  event: string;
  knot: Knot;
  file: string;
}

const LINE_END = /\r\n?|\n/;
const OPENING = /^ {0,3}(`{3,}|~{3,})\s*(markdown|md)\s*$/i;
/** Each event is a file and a run of each subscriber. */
const MOST_EVENTS = 500;
const OWN_KEYS = ['event', 'event-id', 'target-knot', 'timestamp', 'occurred'];

export function subscribersOf(rig: RigDefinition, producer: Knot): Knot[] {
  return knotsOf(rig).filter((each) => produces(producer, each));
}

/** What a tie-off says of the event that its strand holds. `original` began the chain. */
export function factsOf(text: string, original: string | undefined): Section['facts'] {
  const { fields } = readBlock(text.split(LINE_END));
  return { event: fields['event-id'], source: fields['target-knot'], original_strand: original };
}

/** A block whose fence is never closed counts too. Throws if there are too many events. */
export function parseEvents(reply: string): KnotEvent[] {
  const blocks: string[][] = [];
  let fence: string | undefined;
  for (const line of reply.split(LINE_END)) {
    const opening = OPENING.exec(line)?.[1];
    if (opening) {
      fence = opening;
      blocks.push([]);
    } else if (fence && line.trim().startsWith(fence) && /^\s*[`~]+\s*$/.test(line)) {
      fence = undefined;
    } else if (fence) {
      blocks.at(-1)?.push(line);
    }
  }
  const events = blocks.map(readBlock).flatMap(({ fields, prose }) => {
    const id = /^(false|no)$/i.test(fields.occurred ?? '') ? 'None' : fields.event;
    return id ? { id: id.replace(/^(["'`])(.*)\1$/, '$2'), fields, prose } : [];
  });
  if (events.length > MOST_EVENTS) {
    throw new Error(
      `the reply has ${events.length} events, past the limit of ${MOST_EVENTS}, so none was sent`,
    );
  }
  return events;
}

/** Writes each event once for each loom that waits for it. */
export function deliver(producer: Knot, event: KnotEvent, subscribers: Knot[]): Delivery[] {
  const files = new Map<string, string>();
  return subscribers
    .filter((knot) => knot.event?.id === event.id)
    .map((knot) => {
      const file = files.get(knot.strandFolder) ?? writeEvent(knot.strandFolder, producer, event);
      files.set(knot.strandFolder, file);
      return { event: event.id, knot, file };
    });
}

/** Writes the file that becomes a subscriber's strand, and answers with its path. */
function writeEvent(folder: string, producer: Knot, { id, fields, prose }: KnotEvent): string {
  const now = timestamp();
  const payload = Object.entries(fields).filter(([key]) => !OWN_KEYS.includes(key));
  const head = [['event-id', id], ['target-knot', producer.id], ['timestamp', now], ...payload];
  const lines = ['---', ...head.map((pair) => pair.join(': ')), '---', ''];
  const body = [`## Event: ${id} from ${producer.id}`, prose].filter(Boolean).join('\n\n');

  const base = path.join(folder, `event-${now.replaceAll(':', '-')}`);
  let file = `${base}.md`;
  for (let number = 1; existsSync(file); number++) {
    file = `${base}-${String(number).padStart(3, '0')}.md`;
  }
  writeWhole(file, `${lines.join('\n')}\n${body}\n`);
  return file;
}

/** Lines are split at their first colon, as they are not YAML. An indented one goes on. */
function readBlock(lines: string[]): Omit<KnotEvent, 'id'> {
  const fences = [...lines.keys()].filter((index) => lines[index]?.trim() === '---');
  const [start = lines.length, end = lines.length] = fences;
  const values: { key: string; parts: string[] }[] = [];
  for (const line of lines.slice(start + 1, end)) {
    const [, key, value = ''] = /^([\w-]+)\s*:(.*)$/s.exec(line) ?? [];
    if (key) {
      values.push({ key, parts: [value.trim().replace(/^[|>][+-]?$/, '')] });
    } else {
      values.at(-1)?.parts.push(line.trim());
    }
  }
  const pairs = values.map(({ key, parts }) => [key, parts.filter(Boolean).join(' ')] as const);
  const prose = lines.slice(end + 1).join('\n');
  return { fields: Object.fromEntries(pairs), prose: prose.trim() };
}
