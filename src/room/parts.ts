import type { AgentSite } from '../agents/contract';
import type { Log } from '../common/log';
import type { Ledger } from '../ledger/ledger';
import type { Approvals } from './approvals';
import type { RoomOptions } from './client';
import type { LiveText } from './live-text';
import type { RoomState } from './room-state';

/** What the conversations of one room share. */
export interface RoomParts {
  ledger: Ledger;
  state: RoomState;
  approvals: Approvals;
  liveText: LiveText;
  site: AgentSite;
  setting: RoomOptions['setting'];
  log: Log;
  /** Aborts when the room begins to close. No turn and no process may start after that. */
  closing: AbortSignal;
}
