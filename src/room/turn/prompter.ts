import { QUIPU } from '../authors';
import { spellOutNotes } from '../files/inbox';
import { untoldSwitches } from '../files/switches';
import { newsOfNotes } from '../knowledge/news';
import type { RoomParts } from '../parts';
import { standingInstructions } from '../team/instructions';
import { agentOf } from '../team/lookup';
import type { TurnRequest } from './context';
import { dueResults } from './due-results';
import { attachmentBlock, guestBlock, resultBlock, withoutCommand } from './prompt-blocks';
import { enterSession, type Session } from './session';
import type { Turn } from './turn';

/** Puts a conversation's prompts together: the user's words first, then what Quipu adds. */
export class Prompter {
  /** Those whose process has had the standing instructions in a prompt. One that has ended can go. */
  readonly #briefed = new WeakSet<Session>();

  constructor(private readonly parts: RoomParts) {}

  /** Runs the turn, and answers with the one that must follow, if any. */
  async prompt(
    turn: Turn,
    request: TurnRequest,
    session: Session,
  ): Promise<TurnRequest | undefined> {
    const { parts } = this;
    const { attachments = [], context = '', after, guest } = request;
    const text = guest ? withoutCommand(request.text) : request.text;
    const { scope, agent, prompt, append } = turn.writer;
    const primer = await enterSession(parts, turn.writer, session);
    const attached = await Promise.all(
      attachments.map((attachment) => attachmentBlock(parts, scope, attachment, guest)),
    );
    // An agent's slash command would take what Quipu adds for its arguments.
    const isCommand = session.agent.controls.commands.some(
      ({ name }) => text.split(/\s/, 1)[0] === `/${name}`,
    );
    const takesResults = !isCommand && !guest && (after === undefined || after === 'failure');
    const shells = takesResults ? await dueResults(parts, scope) : [];
    const notes = isCommand ? [] : await parts.inbox.waitingFor(agent.name);
    const switches = isCommand ? undefined : await untoldSwitches(parts, turn.writer);
    const knowledge = isCommand ? undefined : await newsOfNotes(parts, turn.writer);
    const briefing = isCommand ? '' : this.#briefing(scope, session);
    turn.signal.throwIfAborted();
    parts.closing.throwIfAborted();

    const news = [isCommand ? '' : context, ...shells.map(resultBlock), spellOutNotes(notes)];
    // Notes follow the primer, since they may correct what it tells.
    const added = [
      ...attached,
      ...news,
      briefing,
      primer ?? '',
      knowledge?.text ?? '',
      switches?.text ?? '',
    ];
    // Last, so that no words of the guest's can follow it and take it back.
    const blocks = [text, ...added, guest ? guestBlock(guest) : ''];
    // What goes with a prompt that fails unheard is still due for the next.
    return turn.run(session.agent, blocks.filter(Boolean), () => {
      if (briefing) {
        this.#briefed.add(session);
      }
      parts.inbox.markDelivered(notes, prompt);
      knowledge?.markDelivered();
      switches?.markDelivered(prompt);
      for (const { id, position } of shells) {
        const causes = [prompt, position.hash];
        append({ author: QUIPU, artifact: id, verb: 'shell.attached', patch: {}, causes });
      }
    });
  }

  #briefing(scope: string, session: Session): string {
    const { state, settings } = this.parts;
    const { hasSystemChannel, takesTools } = session.agent;
    const agent = agentOf(state, scope);
    return hasSystemChannel || this.#briefed.has(session)
      ? ''
      : standingInstructions(agent, settings, { hasTools: takesTools && !agent.knot });
  }
}
