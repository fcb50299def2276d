import { compare } from '../../ledger/folds/order';
import type { Session } from '../agent-host';
import { QUIPU } from '../authors';
import type { RoomParts } from '../parts';
import type { TurnRequest, TurnWriter } from './context';
import { attachmentBlock, resultBlock } from './prompt-blocks';
import { enterSession } from './session';
import type { Turn } from './turn';

/** Puts a conversation's prompts together: the user's words first, then what Quipu adds. */
export class Prompter {
  /** The results of `!` commands in a prompt that failed, which the next one carries again. */
  #unheard: string[] = [];

  constructor(private readonly parts: RoomParts) {}

  /** Runs the turn, and answers with the one that must follow, if any. */
  async prompt(
    turn: Turn,
    { text, attachments = [], after }: TurnRequest,
    session: Session,
  ): Promise<TurnRequest | undefined> {
    const { parts } = this;
    const { writer } = turn;
    const primer = await enterSession(parts, writer, session);
    const attached = await Promise.all(
      attachments.map((attachment) => attachmentBlock(parts, writer.scope, attachment)),
    );
    turn.signal.throwIfAborted();
    parts.closing.throwIfAborted();

    // An agent's slash command would take the results for its arguments.
    const isCommand = session.agent.controls.commands.some(
      ({ name }) => text.split(/\s/, 1)[0] === `/${name}`,
    );
    const takesResults = !isCommand && (after === undefined || after === 'failure');
    const results = takesResults ? [...this.#unheard.splice(0), ...this.#takeResults(writer)] : [];
    const blocks = [text, ...attached, ...results, primer ?? ''].filter((block) => block !== '');
    try {
      return await turn.run(session.agent, blocks);
    } catch (error) {
      this.#unheard.push(...results);
      throw error;
    }
  }

  #takeResults({ scope, prompt, append }: TurnWriter): string[] {
    const ended = [...this.parts.state.openShells.values()]
      .filter((shell) => shell.scope === scope && shell.end?.outcome === 'exited')
      .sort((a, b) => compare(a.position, b.position));
    for (const { id, position } of ended) {
      const causes = [prompt, position.hash];
      append({ author: QUIPU, artifact: id, verb: 'shell.attached', patch: {}, causes });
    }
    return ended.map(resultBlock);
  }
}
