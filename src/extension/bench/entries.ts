import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { agentDetailsSchema, type AgentDetails } from '../../ledger/agent';
import { notAList } from '../../room/prompts/setting';
import { BENCH_SETTING } from './setting';

const filled = z.string('expected some text').regex(/\S/, 'expected some text');
const entrySchema = agentDetailsSchema.extend({ name: filled, type: filled });

/** An entry is known by its name and folder. One without a folder works in that of any workspace. */
export interface Bench {
  entries: AgentDetails[];
  /** What is malformed in the setting, as sentences. */
  problems: string[];
}

/** Reads the setting entry by entry, so that one mistake does not hide the others. */
export function parseBench(setting: unknown = []): Bench {
  if (!Array.isArray(setting)) {
    return { entries: [], problems: [notAList(BENCH_SETTING)] };
  }
  const bench: Bench = { entries: [], problems: [] };
  setting.forEach((raw: unknown, index) => {
    const { data, error } = entrySchema.safeParse(raw);
    if (data) {
      bench.entries.push(data);
    } else {
      const faults = error.issues.map(({ path, message }) =>
        path.length > 0 ? `in "${path.join('.')}", ${message}` : message,
      );
      bench.problems.push(`Entry ${index + 1} of ${BENCH_SETTING} is wrong: ${faults.join('; ')}.`);
    }
  });
  return bench;
}

/** The details alone, without an id, a state or any field that has no value. */
export function entryFor(details: AgentDetails): AgentDetails {
  return entrySchema.parse(JSON.parse(JSON.stringify(entrySchema.parse(details))));
}

export function isNamesake(one: AgentDetails, other: AgentDetails): boolean {
  return one.name === other.name && one.folder === other.folder;
}

/**
 * The setting with `next` in the place of `entry`, or without that if there is no `next`. All else
 * stays as the user wrote it, malformed entries included.
 */
export function withReplacement(
  setting: unknown[],
  entry: AgentDetails,
  next: AgentDetails | undefined,
): unknown[] {
  const index = setting.findIndex((raw) =>
    isDeepStrictEqual(entrySchema.safeParse(raw).data, entry),
  );
  if (index < 0) {
    throw new Error(
      `“${entry.name}” has been changed on the bench, or deleted from it, meanwhile.`,
    );
  }
  return next ? setting.with(index, next) : setting.toSpliced(index, 1);
}
