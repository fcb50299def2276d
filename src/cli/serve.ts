import { once } from 'node:events';
import type { Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import { BridgeHost } from '../discord/host';
import {
  DISCORD_SETTING,
  discordSettings,
  tokenVariable,
  type BotSettings,
} from '../discord/settings';
import type { HostDiscord } from '../room/discord/slot';
import { describeParty } from '../room/remote/party';
import type { SharedRoom } from '../room/remote/shared-room';
import { refuseAgents, withRoom } from './as-owner';
import { refuseOperands, type Command, type Invocation } from './command';
import { reportCrossings } from './crossings';
import { reportDiscord } from './discord-report';
import { Interruptions } from './interruptions';
import { warnOfProblems } from './notices';
import { RigReport } from './rig/report';
import { Settings } from './settings';
import { serveSharing } from './team/report';
import { refuseHalfSharing } from './team/syncing';
import { noteWaits } from './waits';

export const serve: Command = {
  synopsis: '',
  summary: 'Hold the room until interrupted, so that turns run on without an editor',
  details:
    'Editor windows and "quipu ask" work as its clients. Agents start with the environment and the\n' +
    'settings of this command, so give it the editor’s settings.json with --settings. If the room\n' +
    'is held already, it waits to take over. Watches go on, and an enabled rig runs, with a line on\n' +
    'stdout for each run. What waits for your answer is named on stderr.\n\n' +
    'With the setting quipu.discord it runs the bridge to Discord, and prints what each bot does on\n' +
    'stdout. A bot’s token is in the variable that its "tokenEnv" names, or for a sole bot in\n' +
    'QUIPU_DISCORD_TOKEN. What a knot’s run asks goes to your direct messages.\n\n' +
    'With QUIPU_LEDGER_URL and the setting quipu.team.room it keeps the room in sync with its team.',
  options: {},

  async run(invocation) {
    refuseOperands(invocation.operands);
    await refuseAgents(invocation);
    const settings = new Settings(invocation);
    settings.check([DISCORD_SETTING], () =>
      discordSettings(settings.setting(DISCORD_SETTING), invocation.folder),
    );
    const { any: signal } = new Interruptions();
    const options = { ...settings.roomOptions, hostDiscord: bridgeHost(invocation) };
    await withRoom(options, { kind: 'server', signal }, async (room) => {
      await refuseHalfSharing(room);
      const announce = (): void => invocation.output.note(standing(room, invocation, settings));
      const following = followDiscordSetting(room, settings, invocation);
      announce();
      room.onDidChangeHolder(announce);
      warnOfProblems(room, invocation.output);
      new RigReport(room, invocation).follow();
      noteWaits(room, invocation.output);
      reportCrossings(room, invocation.output);
      reportDiscord(room, invocation.output);
      const sharing = serveSharing(room, settings, invocation);
      if (!signal.aborted) {
        await once(signal, 'abort');
      }
      following.dispose();
      sharing.dispose();
    });
  },
};

/** No other command brings one, so no other connects. */
function bridgeHost({ dist }: Invocation): HostDiscord {
  const tokenOf = (bot: BotSettings, bots: BotSettings[]): Promise<string | undefined> => {
    const variable = tokenVariable(bot, bots);
    return Promise.resolve(variable && process.env[variable]);
  };
  return (site) => new BridgeHost(site, { dist, tokenOf, isUnattended: true });
}

/** Somebody who is taken off the roster must not be heard until the next start. */
function followDiscordSetting(
  room: SharedRoom,
  settings: Settings,
  { log }: Invocation,
): Disposable {
  return settings.onDidChangeUserFile(() => {
    if (room.isHolder) {
      room.run({ type: 'loadDiscord' }).catch((error: unknown) => log.warn(messageOf(error)));
    }
  });
}

function standing(room: SharedRoom, { folder }: Invocation, settings: Settings): string {
  return room.isHolder
    ? `Serving the room of ${folder} with the settings in ${settings.userFile}. Ctrl-C ends it.`
    : `The room of ${folder} is held by ${describeParty(room.holder)}. ` +
        'Waiting to take over when that closes or reloads.';
}
