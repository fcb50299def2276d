import * as z from 'zod';
import { checkedFingerprint, checkedName } from '../members/names';
import { parseSetting } from '../settings';
import { ROOM_SETTING, URL_VARIABLE } from './setting-names';

export { ROOM_SETTING, URL_VARIABLE };
export const FOUNDER_SETTING = 'quipu.team.founder';
export const NAME_SETTING = 'quipu.team.name';

/** How to reach a shared room. The URL is a secret, and goes nowhere but to the worker. */
export const accessSchema = z.object({
  url: z.string(),
  room: z.string(),
  /** The fingerprint that the founder must have. Without it, the first one seen is pinned. */
  founder: z.string().optional(),
  /** What this home calls itself. By default it is the user's login name. */
  name: z.string().optional(),
});

export type Access = z.infer<typeof accessSchema>;

/**
 * For a surface without secret storage. `setting` must give the user's own values, so that no
 * repository can start sharing. It throws if only one of the URL and the room's name is there.
 */
export function accessFrom(
  env: NodeJS.ProcessEnv,
  setting: (key: string) => unknown,
): Access | undefined {
  const text = (key: string): string | undefined =>
    parseSetting(z.string().nullish(), setting(key), key)?.trim() || undefined;
  const url = env[URL_VARIABLE]?.trim();
  const room = text(ROOM_SETTING);
  if (url && room) {
    return checkedAccess({ url, room, founder: text(FOUNDER_SETTING), name: text(NAME_SETTING) });
  }
  if (url) {
    throw new Error(
      `${URL_VARIABLE} is set, but your own settings lack ${ROOM_SETTING}, the name of the ` +
        'shared room. A repository’s settings do not count.',
    );
  }
  if (room) {
    throw new Error(
      `The setting ${ROOM_SETTING} names a shared room, but ${URL_VARIABLE} is not set.`,
    );
  }
  return undefined;
}

export function checkedAccess({ url, room, founder, name }: Access): Access {
  return {
    url,
    // macOS and Linux may spell one accented name in two ways.
    room: room.trim().normalize(),
    founder: founder === undefined ? undefined : checkedFingerprint(founder),
    name: name === undefined ? undefined : checkedName(name),
  };
}
