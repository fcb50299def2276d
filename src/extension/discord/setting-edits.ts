import { namesFolder, type BotSettings, type DiscordSetting } from '../../discord/settings';

/** What `quipu.discord` is while no folder is set up. */
export type Blank = Pick<DiscordSetting, 'apiUrl'> | undefined;
export type Setting = DiscordSetting | Blank;

export type RoomChange = NonNullable<DiscordSetting['rooms']>[string];

/** Where a folder's bots listen, and to whom. */
export interface Place {
  channelId: string;
  ownerId: string;
}

export function isSetUp(setting: Setting): setting is DiscordSetting {
  return setting !== undefined && 'bots' in setting;
}

/** The first folder's choices become the shared ones, which each later folder overrides. */
export function withFolder(
  setting: Setting,
  folder: string,
  { ownerId, channelId }: Place,
  bots: BotSettings[],
): DiscordSetting {
  return isSetUp(setting)
    ? { ...withChange(setting, folder, { channelId, bots }), ownerId }
    : { ...setting, ownerId, channelId, bots, rooms: { [folder]: {} } };
}

/** A setting without `rooms` holds for every folder, and stays so. */
export function withChange(
  setting: DiscordSetting,
  folder: string,
  change: RoomChange,
): DiscordSetting {
  const { rooms } = setting;
  if (!rooms) {
    return { ...setting, ...change };
  }
  const key = Object.keys(rooms).find((each) => namesFolder(each, folder)) ?? folder;
  return { ...setting, rooms: { ...rooms, [key]: { ...rooms[key], ...change } } };
}

export function withoutFolder(setting: DiscordSetting, folder: string): Setting {
  const { rooms = {}, apiUrl } = setting;
  const others = Object.entries(rooms).filter(([each]) => !namesFolder(each, folder));
  if (others.length > 0) {
    return { ...setting, rooms: Object.fromEntries(others) };
  }
  return apiUrl === undefined ? undefined : { apiUrl };
}

/** The bots that any folder uses, each once. */
export function botsInUse(setting: Setting): BotSettings[] {
  if (!isSetUp(setting)) {
    return [];
  }
  const rooms: RoomChange[] = setting.rooms ? Object.values(setting.rooms) : [setting];
  const bots = rooms.flatMap((room) => room.bots ?? setting.bots);
  return [...new Map(bots.map((bot) => [bot.name, bot])).values()];
}
