import type { RoomClient } from '../../room/client';
import { openRoom } from '../../room/room';
import { agentServer, agentTypes, findAgentType } from '../../room/settings';
import { UsageError, type Command, type Invocation } from '../command';
import { Settings } from '../settings';
import { Exchange } from './exchange';
import { Interruptions } from './interruptions';
import { latestConversation } from './latest';

export const ask: Command = {
  synopsis: '[--agent TYPE] [--continue] [--yes] PROMPT',
  summary: 'Run one turn of an agent, and stream its reply',
  details:
    'The reply goes to stdout, and all else to stderr. A call that needs approval is asked about\n' +
    'on a terminal, and denied without one. Ctrl-C stops the turn.',
  options: {
    agent: { value: 'TYPE', summary: 'The type of agent, such as claude, codex or demo' },
    continue: { summary: 'Go on in the most recent conversation (of that type, with --agent)' },
    yes: { summary: 'Allow every call of this turn that would be asked about' },
  },

  async run(invocation) {
    const { operands, flags, values, home, folder, dist, log } = invocation;
    const text = operands.join(' ');
    if (text.trim() === '') {
      throw new UsageError('A prompt is needed, as in: quipu ask "Fix the failing test"');
    }
    if (process.env.QUIPU_AGENT) {
      throw new Error(
        'An agent started this command (QUIPU_AGENT is set), and an agent may not act as the ' +
          'owner. Run it from your own terminal.',
      );
    }
    const settings = await Settings.load(values.get('settings'), home, log);
    const agentType = chooseAgentType(invocation, settings);

    const interruptions = new Interruptions();
    const room = await openRoom({
      folder,
      home,
      dist,
      env: process.env,
      setting: settings.get,
      log,
    });
    await closingAfter(room, async () => {
      const scope = flags.has('continue')
        ? await latestConversation(room, agentType)
        : (await room.run({ type: 'newConversation', agentType })).scope;
      await new Exchange({ ...invocation, room, scope, interruptions }).run(text);
    });
  },
};

/** Checked before the room opens, so that a mistake leaves no trace. Undefined means any type. */
function chooseAgentType({ flags, values }: Invocation, settings: Settings): string | undefined {
  const servers = 'quipu.agentServers';
  const types = settings.check([servers], () => agentTypes(settings.get)).map(({ type }) => type);
  const given = values.get('agent');
  if (given !== undefined && !types.includes(given)) {
    throw new UsageError(
      `Unknown agent type "${given}". Choose from ${types.join(', ')}, or add it to ${servers}.`,
    );
  }
  if (given === undefined && flags.has('continue')) {
    return undefined;
  }
  const { type } = settings.check(['quipu.defaultAgentType'], () =>
    findAgentType(settings.get, given),
  );
  settings.check([servers, type], () => agentServer(settings.get, type));
  return type;
}

/** When both the work and the closing fail, the first failure is the cause to report. */
async function closingAfter(room: RoomClient, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    await room.close().catch(() => undefined);
    throw error;
  }
  await room.close();
}
