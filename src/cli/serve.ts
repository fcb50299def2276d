import { once } from 'node:events';
import { describeParty } from '../room/remote/party';
import type { SharedRoom } from '../room/remote/shared-room';
import { refuseAgents, withRoom } from './as-owner';
import { refuseOperands, type Command, type Invocation } from './command';
import { Interruptions } from './interruptions';
import { Settings } from './settings';

export const serve: Command = {
  synopsis: '',
  summary: 'Hold the room until interrupted, so that turns run on without an editor',
  details:
    'Editor windows and "quipu ask" work as its clients. Agents start with the environment and the\n' +
    'settings of this command, so give it the editor’s settings.json with --settings. If the room\n' +
    'is held already, it waits to take over.',
  options: {},

  async run(invocation) {
    refuseOperands(invocation.operands);
    await refuseAgents(invocation);
    const settings = new Settings(invocation);
    const { any: signal } = new Interruptions();
    await withRoom(settings.roomOptions, { kind: 'server', signal }, async (room) => {
      const announce = (): void => invocation.output.note(standing(room, invocation, settings));
      announce();
      room.onDidChangeHolder(announce);
      warnOfProblems(room, invocation);
      if (!signal.aborted) {
        await once(signal, 'abort');
      }
    });
  },
};

function standing(room: SharedRoom, { folder }: Invocation, settings: Settings): string {
  return room.isHolder
    ? `Serving the room of ${folder} with the settings in ${settings.userFile}. Ctrl-C ends it.`
    : `The room of ${folder} is held by ${describeParty(room.holder)}. ` +
        'Waiting to take over when that closes or reloads.';
}

/** Each once, for as long as it lasts. */
function warnOfProblems(room: SharedRoom, { log }: Invocation): void {
  let shown: string[] = [];
  room.watchRoom(({ ruleProblems, trouble }) => {
    const problems = trouble ? [...ruleProblems, trouble] : ruleProblems;
    problems.filter((each) => !shown.includes(each)).forEach((each) => log.warn(each));
    shown = problems;
  });
}
