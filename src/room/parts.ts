import type { AgentSite } from '../agents/contract';
import type { Log } from '../common/log';
import type { Ledger } from '../ledger/ledger';
import type { Approvals } from './approvals';
import type { FileParts } from './files/open-files';
import type { Knowledge } from './knowledge/knowledge';
import type { LiveText } from './live-text';
import type { FoldCache } from './opening/fold-cache';
import type { Peers } from './peers/peers';
import type { Permissions } from './permissions/permissions';
import type { PullRequests } from './pull-requests/pull-requests';
import type { Questions } from './questions';
import type { RoomState } from './room-state';
import type { SettingSources } from './settings';
import type { Sharing } from './sharing/sharing';
import type { Shells } from './shell/shells';
import type { Cast } from './story/cast';
import type { Bulletin } from './team/bulletin';
import type { Post } from './team/post';
import type { ToolServer } from './tools/tool-server';
import type { Watches } from './watches/watches';

/** What the conversations of one room share. */
export interface RoomParts extends FileParts {
  ledger: Ledger;
  foldCache: FoldCache;
  state: RoomState;
  cast: () => Promise<Cast>;
  approvals: Approvals;
  questions: Questions;
  shells: Shells;
  watches: Watches;
  permissions: Permissions;
  liveText: LiveText;
  post: Post;
  bulletin: Bulletin;
  knowledge: Knowledge;
  peers: Peers;
  pullRequests: PullRequests;
  sharing: Sharing;
  toolServer: ToolServer;
  /** Its folder is the room's. An agent may work in another. */
  site: AgentSite;
  settings: SettingSources;
  log: Log;
  /** The room closes again soon, so it starts no work by itself. */
  isPassing: boolean;
  /** Aborts when the room begins to close. No turn and no process may start after that. */
  closing: AbortSignal;
}
