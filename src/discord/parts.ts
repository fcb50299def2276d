import type { Log } from '../common/log';
import type { Ledger } from '../ledger/ledger';
import type { RoomClient } from '../room/client';
import type { DiscordSite } from '../room/discord/slot';
import type { OperatorNote } from '../room/discord/views';
import type { RoomView } from '../room/views';
import type { Outbox } from './delivery/contract';
import type { Bot } from './gateway/contract';
import type { Links } from './links';
import type { DiscordSettings } from './settings';
import type { Waits } from './waits';

/** What the features of one bridge share. */
export interface BridgeParts {
  room: RoomClient;
  /** The room as it stands now. */
  view: () => RoomView;
  /** For the bridge's own records, and for reading. All else is a command to the room. */
  ledger: Ledger;
  settings: DiscordSettings;
  /** All the others, which are read at each use. */
  roomSettings: DiscordSite['settings'];
  sharing: DiscordSite['sharing'];
  /** The room's holder has no window in which to ask the owner. */
  isUnattended: boolean;
  bots: Bot[];
  links: Links;
  outbox: Outbox;
  log: Log;
  note: (note: OperatorNote) => void;
  /** Lets a task run on. A failure is logged, unless the bridge is closing, which waits for it. */
  detach: (task: Promise<unknown>) => void;
  /** Aborts when the bridge or its room begins to close. */
  closing: AbortSignal;
  /** They end with `closing`. */
  waits: Waits;
}

export function botNamed({ bots }: Pick<BridgeParts, 'bots'>, name: string): Bot | undefined {
  return bots.find(({ settings }) => settings.name === name);
}
