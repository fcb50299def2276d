import { existsSync } from 'node:fs';
import { ledgerFolder } from '../room/home';
import type { SharedRoom } from '../room/remote/shared-room';
import { refuseAgents, withRoom } from './as-owner';
import { linger } from './ask/linger';
import type { Invocation } from './command';
import { Interruptions } from './interruptions';
import { Settings } from './settings';
import { syncOrWarn } from './team/syncing';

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
  const { home, folder, operands, output } = invocation;
  const work = errand.prepare(operands.slice(1), invocation);
  await refuseAgents(invocation);
  if (!errand.makesRoom && !existsSync(ledgerFolder(home, folder))) {
    throw new Error(`Quipu has not been used in ${folder} yet.`);
  }
  const { roomOptions } = new Settings(invocation);
  const interruptions = new Interruptions();
  await withRoom(roomOptions, { kind: 'command', signal: interruptions.any }, async (room) => {
    try {
      await syncOrWarn(room, invocation, interruptions);
      if (interruptions.any.aborted) {
        throw new Error('Interrupted. Nothing was changed.');
      }
      await work(room);
      if (errand.writes) {
        await syncOrWarn(room, invocation, interruptions);
      }
    } finally {
      await linger(room, output, interruptions);
    }
  });
}
