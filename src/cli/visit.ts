import { existsSync } from 'node:fs';
import { ledgerFolder } from '../room/home';
import type { SharedRoom } from '../room/remote/shared-room';
import { passThroughRoom, refuseAgents } from './as-owner';
import type { Invocation } from './command';
import { Settings } from './settings';
import { syncBeforeChange, syncOrWarn } from './team/syncing';

/** One thing that a command can do in a room. */
export interface Errand {
  /** Those of the command's options that it takes. */
  options: string[];
  /** It records something, which a shared room's members should then get. */
  writes?: boolean;
  /** It may be the first thing that is ever done in a folder. */
  makesRoom?: boolean;
  /** Checks the operands that follow the action's name, before the room is opened. */
  prepare(operands: string[], invocation: Invocation): (room: SharedRoom) => Promise<void>;
}

/** Does an errand as the owner, with a shared room as its members have left it. */
export async function visit(invocation: Invocation, errand: Errand): Promise<void> {
  const { home, folder, operands } = invocation;
  const work = errand.prepare(operands.slice(1), invocation);
  await refuseAgents(invocation);
  if (!errand.makesRoom && !existsSync(ledgerFolder(home, folder))) {
    throw new Error(`Quipu has not been used in ${folder} yet.`);
  }
  const { roomOptions } = new Settings(invocation);
  await passThroughRoom(roomOptions, invocation, async (room, interruptions) => {
    await syncBeforeChange(room, invocation, interruptions);
    await work(room);
    if (errand.writes) {
      await syncOrWarn(room, invocation, interruptions);
    }
  });
}
