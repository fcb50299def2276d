import * as z from 'zod';
import { spellOutNotes } from '../files/inbox';
import { untoldSwitches } from '../files/switches';
import { hopsAfter, spellOut } from '../team/post';
import { preference } from '../team/preferences';
import type { AgentView } from '../views';
import { byAvailability, canTalk, cardOf, colleaguesOf, findColleague } from './colleagues';
import { tool, type Caller, type Tool } from './tool';

const HELD =
  'Agents have been prompting each other for several turns, so it is held until a person lets it ' +
  'go on. Do not send it again.';

const content = z
  .string()
  .max(100_000)
  .refine((text) => text.trim() !== '', 'must not be blank');

/** The tools by which agents find each other and exchange messages. */
export const TALKING: Record<string, Tool> = {
  'list-agents': tool(
    'Lists the other agents of this workspace, with their state and what they say they are doing.',
    {},
    (_input, caller) => ({
      you: { id: caller.agent.id, name: caller.agent.name },
      agents: colleaguesOf(caller).filter(canTalk).map(cardOf),
    }),
  ),

  'describe-agents': tool(
    'Finds agents for a task: those with all the given capabilities, idle and cheap ones first.',
    { capabilities: z.array(z.string()).optional().describe('Tags, such as "review"') },
    ({ capabilities: wanted = [] }, caller) => {
      const isAble = ({ capabilities = [] }: AgentView): boolean =>
        wanted.every((tag) => capabilities.includes(tag.trim().normalize().toLowerCase()));
      const able = colleaguesOf(caller).filter(canTalk).filter(isAble);
      return { agents: able.sort(byAvailability).map(cardOf) };
    },
  ),

  'send-message': tool(
    'Sends another agent a message, and starts that agent if it is stopped. Do not wait for an ' +
      'answer: you are prompted when one comes.',
    { to: z.string().describe('The id or the name of the agent'), content },
    async ({ to, content }, caller) => {
      const recipient = findColleague(caller, to);
      if (!canTalk(recipient)) {
        throw new Error(`${recipient.name} is a shell, and cannot get messages.`);
      }
      const isHeld = await send(caller, [recipient], { content });
      return `The message to ${recipient.name} is ${isHeld ? `saved. ${HELD}` : 'sent.'}`;
    },
  ),

  'broadcast-message': tool(
    'Sends all other agents a message. A stopped agent gets it when it next starts.',
    { content },
    async ({ content }, caller) => {
      const recipients = colleaguesOf(caller).filter(canTalk);
      if (recipients.length === 0) {
        return 'Nothing was sent: you are the only agent here.';
      }
      const isHeld = await send(caller, recipients, { content, isBroadcast: true });
      const names = recipients.map(({ name }) => name).join(', ');
      return `The message to ${names} is ${isHeld ? `saved. ${HELD}` : 'sent.'}`;
    },
  ),

  'check-messages': tool(
    'Reads the messages that have come since this turn began, one JSON object a line. Those that ' +
      'you do not read reach you when the turn ends.',
    {},
    async (_input, { room, agent, turn, cause }) => {
      const { post, inbox, state, ledger } = room;
      await state.caughtUp();
      const waiting = post.waitingFor(agent.id);
      // What goes back to a guest must not be acted on with the owner's rights, so it gets a turn of its own.
      const letters = waiting.filter(({ mail }) => turn.guest ?? !mail.guest);
      post.markDelivered(letters, cause);
      const notes = await inbox.waitingFor(agent.id);
      inbox.markDelivered(notes, cause);
      const switches = await untoldSwitches(room, turn.writer);
      switches?.markDelivered(cause);
      // Reading counts as being prompted, or two agents could poll their way past the loop guard.
      turn.hops = Math.max(turn.hops, hopsAfter(letters));
      await ledger.flush();
      const held = post.heldFor(agent.id).length;
      const later = waiting.length - letters.length;
      const remarks = [
        held > 0 && `Held until a person lets them go on: ${held}. End your turn.`,
        later > 0 && `Messages that reach you only when this turn has ended: ${later}.`,
      ].filter(Boolean);
      const unread = [spellOut(letters), spellOutNotes(notes), switches?.text]
        .filter(Boolean)
        .join('\n\n');
      return [unread || 'You have no messages that you have not been given.', ...remarks].join(
        '\n',
      );
    },
  ),
};

/** Answers whether the loop guard holds the message. */
async function send(
  { room, agent, turn: { hops, guest }, cause }: Caller,
  recipients: AgentView[],
  message: { content: string; isBroadcast?: boolean },
): Promise<boolean> {
  const isHeld = hops >= preference(room, 'quipu.loopGuardTurns');
  await Promise.all(
    recipients.map(({ id: to }) =>
      room.post.send(agent.id, { ...message, to, hops, isHeld, guest }, cause),
    ),
  );
  return isHeld;
}
