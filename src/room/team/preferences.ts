import * as z from 'zod';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { parseSetting, type SettingSources } from '../settings';

const PREFERENCES = {
  'quipu.fileVersionsMegabytes': z.number().min(0).default(100),
  'quipu.idleMinutes': z.number().min(0).default(15),
  'quipu.loopGuardTurns': z.number().int().min(1).default(4),
  'quipu.primerCharacters': z.number().int().min(2000).default(48_000),
  'quipu.restoreConversations': z.boolean().default(true),
  'quipu.rig.concurrency': z.number().int().min(1).default(1),
  'quipu.rig.loopLimit': z.number().int().min(1).default(5),
  'quipu.rig.retrySeconds': z.number().min(0).max(3600).default(10),
  'quipu.rig.runsPerHour': z.number().int().min(0).default(60),
};

interface Sources {
  settings: SettingSources;
  log: Log;
}

type Key = keyof typeof PREFERENCES;

/** A mistake in one of these is logged, and its default applies: no work should fail for it. */
export function preference<Name extends Key>(
  { settings, log }: Sources,
  key: Name,
): z.infer<(typeof PREFERENCES)[Name]>;
export function preference({ settings, log }: Sources, key: Key): number | boolean {
  const schema: z.ZodType<number | boolean> = PREFERENCES[key];
  try {
    return parseSetting(schema, settings.setting(key), key);
  } catch (error) {
    log.warn(messageOf(error));
    return schema.parse(undefined);
  }
}
