import { roomStorage } from '../../room/home';
import { readEndpoint } from '../../room/remote/endpoint';
import { describeParty } from '../../room/remote/party';
import { agentServer, agentTypes, findAgentType } from '../../room/settings';
import { URL_VARIABLE } from '../../room/sharing/access';
import { refuseAgents, withRoom } from '../as-owner';
import { UsageError, type Command, type Invocation } from '../command';
import { Interruptions } from '../interruptions';
import { Settings } from '../settings';
import { standingTeller } from '../team/standing';
import { refuseHalfSharing, syncBeforePrompt, syncOrWarn } from '../team/syncing';
import { Exchange } from './exchange';
import { reportFileNews } from './file-news';
import { latestConversation } from './latest';
import { linger } from '../linger';

export const ask: Command = {
  synopsis: '[--agent TYPE] [--continue] [--yes] PROMPT',
  summary: 'Run one turn of an agent, and stream its reply',
  details:
    'The reply goes to stdout, and all else to stderr. A call that needs approval is asked about\n' +
    'on a terminal, and denied without one. Ctrl-C stops the turn. If an editor window or\n' +
    '"quipu serve" holds the room, the turn runs there, under its settings.',
  options: {
    agent: { value: 'TYPE', summary: 'The type of agent, such as claude, codex or demo' },
    continue: { summary: 'Go on in the most recent conversation (of that type, with --agent)' },
    yes: { summary: 'Allow what would be asked about in this turn, never what is denied' },
  },

  async run(invocation) {
    const { operands, flags, output, home, folder } = invocation;
    const text = operands.join(' ');
    if (text.trim() === '') {
      throw new UsageError('A prompt is needed, as in: quipu ask "Fix the failing test"');
    }
    await refuseAgents(invocation);
    const settings = new Settings(invocation);
    if (!readEndpoint(roomStorage(home, folder))) {
      // Checked before the room opens, so that a mistake leaves no trace.
      checkedAgentType(invocation, settings);
    }

    const interruptions = new Interruptions();
    const tellStanding = standingTeller(invocation);
    const joining = { kind: 'command', signal: interruptions.any } as const;
    await withRoom(settings.roomOptions, joining, async (room) => {
      if (!room.isHolder) {
        output.note(`The room is held by ${describeParty(room.holder)}, whose settings apply.`);
      }
      // The room's name is set for every folder, and the URL only in the one that is to be shared.
      if (process.env[URL_VARIABLE]) {
        await refuseHalfSharing(room);
      }
      const agentType = (room.isHolder ? checkedAgentType : wantedAgentType)(invocation, settings);
      let scope = flags.has('continue') ? await latestConversation(room, agentType) : undefined;
      // First, since the sync may bring news.
      reportFileNews(room, (each) => each === scope, output);
      await syncBeforePrompt(room, invocation, interruptions);
      scope ??= (await room.run({ type: 'newConversation', agentType, skipsStartup: true })).scope;
      try {
        await new Exchange({ ...invocation, room, scope, interruptions }).run(text);
      } finally {
        await syncOrWarn(room, invocation, interruptions);
        tellStanding(room);
        await linger(room, output, interruptions);
      }
    });
  },
};

/** Which types exist is for the holder to say, and so is the default if these settings have none. */
function wantedAgentType({ flags, values }: Invocation, settings: Settings): string | undefined {
  const preferred = flags.has('continue') ? undefined : settings.setting('quipu.defaultAgentType');
  return values.get('agent') ?? (typeof preferred === 'string' ? preferred : undefined);
}

/** Undefined means any type. */
function checkedAgentType({ flags, values }: Invocation, settings: Settings): string | undefined {
  const servers = 'quipu.agentServers';
  const types = settings.check([servers], () => agentTypes(settings)).map(({ type }) => type);
  const given = values.get('agent');
  if (given !== undefined && !types.includes(given)) {
    throw new UsageError(
      `Unknown agent type "${given}". Choose from ${types.join(', ')}, or add it to ${servers}.`,
    );
  }
  if (given === undefined && flags.has('continue')) {
    return undefined;
  }
  const { type } = settings.check(['quipu.defaultAgentType'], () => findAgentType(settings, given));
  settings.check([servers, type], () => agentServer(settings, type));
  return type;
}
