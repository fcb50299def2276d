import { agentServer, agentTypes, findAgentType } from '../../room/settings';
import { refuseAgents, withRoom } from '../as-owner';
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
    yes: { summary: 'Allow what would be asked about in this turn, never what is denied' },
  },

  async run(invocation) {
    const { operands, flags } = invocation;
    const text = operands.join(' ');
    if (text.trim() === '') {
      throw new UsageError('A prompt is needed, as in: quipu ask "Fix the failing test"');
    }
    refuseAgents();
    const settings = new Settings(invocation);
    const agentType = chooseAgentType(invocation, settings);

    const interruptions = new Interruptions();
    await withRoom(settings.roomOptions, async (room) => {
      const scope = flags.has('continue')
        ? await latestConversation(room, agentType)
        : (await room.run({ type: 'newConversation', agentType, skipsStartup: true })).scope;
      await new Exchange({ ...invocation, room, scope, interruptions }).run(text);
    });
  },
};

/** Checked before the room opens, so that a mistake leaves no trace. Undefined means any type. */
function chooseAgentType({ flags, values }: Invocation, settings: Settings): string | undefined {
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
