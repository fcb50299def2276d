import type { RigNews } from '../room/rig/views';
import type { WholeRoom } from '../room/whole-room';
import type { Causes } from './causes';
import type { RigDefinition } from './format/definitions';
import type { Journal } from './journal';
import type { Logs } from './output/logs';
import type { Pace } from './pace';
import type { Queue } from './queue';
import type { Standing } from './standing';
import type { Statuses } from './statuses';

/** What the parts of one rig share. */
export interface RigParts {
  room: WholeRoom;
  /** As its files now say. */
  definition: () => RigDefinition;
  standing: Standing;
  queue: Queue;
  journal: Journal;
  causes: Causes;
  pace: Pace;
  logs: Logs;
  statuses: Statuses;
  tell: (news: RigNews) => void;
  /** Says each thing once. */
  warn: (message: string) => void;
  /** Says that the view may have changed, or that a run may be due. */
  changed: () => void;
}
