import type { Picker } from '../../agents/controls';
import { AgentError } from '../../agents/obstacle';
import { deferred } from '../../common/deferred';
import type { Attachment } from '../../ledger/attachment';
import { groupByArtifact } from '../../ledger/folds/fold';
import { sha256 } from '../../ledger/hash';
import { readAll } from '../../ledger/reader';
import { ROOM_CHANNEL, type Hash, type Interaction } from '../../ledger/record';
import { QUIPU } from '../authors';
import type { Conversation } from '../conversation';
import { newTurnId } from '../ids';
import { openScope } from '../scopes';
import { findAgentType } from '../settings';
import { guestBehind } from '../turn/guests';
import type { WholeRoom } from '../whole-room';

export { AgentError, type Picker };

export interface RunSetting {
  knot: { rig: string; loom: string; id: string };
  /** The default one, if absent. */
  agentType: string | undefined;
  title: string;
  /** Permission rules that limit its calls and let them pass. With none, the room's rules apply. */
  tools: string[];
  cause: Hash;
}

/** `reply` is what followed the last call, and `said` all that the agent wrote. */
export type Answer =
  | { outcome: 'replied'; reply: string; said: string; hash: Hash }
  | { outcome: 'stopped' | 'interrupted' }
  | { outcome: 'failed'; detail: string };

type End = Interaction<'turn.replied' | 'turn.ended'>;

/** The conversation of one run of a knot. */
export class RunScope {
  private constructor(
    private readonly room: WholeRoom,
    private readonly conversation: Conversation,
  ) {}

  static async open(room: WholeRoom, setting: RunSetting): Promise<RunScope> {
    const { title, tools, cause, knot } = setting;
    const agent = await agentOfKnot(room, setting);
    const scope = await openScope(room, { agent, title }, { author: QUIPU, causes: [cause] });
    room.permissions.grant(scope, { tools, label: `the tools of the knot ${knot.id}` });
    return new RunScope(room, room.conversations.get(scope));
  }

  get scope(): string {
    return this.conversation.scope;
  }

  get sessionId(): string | undefined {
    return this.conversation.session?.sessionId;
  }

  /** Whether it waits for the owner to answer a request or a question. */
  get isWaiting(): boolean {
    const { openApprovals, openQuestions } = this.room.state;
    const open = [...openApprovals.values(), ...openQuestions.values()];
    return open.some(({ scope }) => scope === this.scope);
  }

  /** Starts the agent, and answers with what it lets one choose. */
  async connect(): Promise<Picker[]> {
    return (await this.conversation.connect()).agent.controls.pickers;
  }

  /** Also for each process that resumes the run. */
  async choose(picker: string, value: string): Promise<void> {
    const { ledger, state } = this.room;
    await this.conversation.choose(picker, value);
    await ledger.commit({
      author: QUIPU,
      channel: this.scope,
      artifact: `scope:${this.scope}`,
      verb: 'scope.configured',
      patch: { picker, value },
      causes: [],
    });
    await state.caughtUp();
  }

  /** Runs a turn, and any that Quipu adds to tell the agent of a denial. */
  async prompt(text: string, attachments: Attachment[], cause: Hash): Promise<Answer> {
    const { ledger, closing } = this.room;
    const ended = deferred<End | undefined>();
    const id = newTurnId(ledger.home);
    let awaited = id;
    const giveUp = (): void => ended.resolve(undefined);
    const watch = ledger.onDidAppend((records) => {
      for (const record of records) {
        const isEnd = record.verb === 'turn.replied' || record.verb === 'turn.ended';
        if (isEnd && record.target.artifact === awaited) {
          const next = record.verb === 'turn.replied' ? record.patch.next : undefined;
          awaited = next ?? '';
          if (!next) {
            ended.resolve(record);
          }
        }
      }
    });
    closing.addEventListener('abort', giveUp);
    try {
      closing.throwIfAborted();
      const since = await ledger.store.latestTime([this.scope], []);
      const guest = await guestBehind(ledger, cause);
      this.conversation.enqueue({ id, text, attachments, cause, guest, after: 'strand' });
      return await this.#answerOf(await ended.promise, since);
    } finally {
      watch.dispose();
      closing.removeEventListener('abort', giveUp);
    }
  }

  /** Ends the turn and the agent's processes. With `failure`, that is why the turn has ended. */
  async halt(failure?: string): Promise<void> {
    if (failure !== undefined) {
      this.conversation.turn?.fail(failure);
    }
    await Promise.all([
      this.conversation.close('stopped'),
      this.room.approvals.cancel(this.scope, 'The run has ended.'),
    ]);
  }

  /** The owner may go on in the conversation, under the room's own rules. */
  async close(): Promise<void> {
    this.room.permissions.grant(this.scope, undefined);
    if (!this.room.closing.aborted) {
      await this.halt();
    }
  }

  async #answerOf(end: End | undefined, since: number): Promise<Answer> {
    if (end?.verb !== 'turn.replied') {
      const { outcome = 'interrupted', detail = '' } = end?.patch ?? {};
      return outcome === 'failed' ? { outcome, detail } : { outcome };
    }
    const records = await readAll(this.room.ledger.store, {
      channel: this.scope,
      verbs: ['turn.said', 'tool.requested'],
      after: { time: since, hash: 'f'.repeat(64) },
    });
    const blocks = [...groupByArtifact(records).values()].map((parts) =>
      parts[0]?.verb === 'tool.requested' ? undefined : parts.map(textOf).join(''),
    );
    const join = (texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n\n');
    const said = join(blocks).trim();
    const reply = join(blocks.slice(blocks.lastIndexOf(undefined) + 1)).trim() || said;
    return { outcome: 'replied', reply, said, hash: end.hash };
  }
}

function textOf(record: Interaction): string {
  return record.verb === 'turn.said' ? record.patch.text : '';
}

/** A knot has an agent for each type that it has run on, which is no member of the team. */
async function agentOfKnot(room: WholeRoom, setting: RunSetting): Promise<string> {
  const { rig, loom, id: name } = setting.knot;
  const { type } = findAgentType(room.settings, setting.agentType);
  const id = `knot-${sha256(JSON.stringify([rig, loom, name, type])).slice(0, 12)}`;
  const known = room.state.agents.get(id);
  if (!known || known.isImported) {
    await room.ledger.commit({
      author: QUIPU,
      channel: ROOM_CHANNEL,
      artifact: `agent:${id}`,
      verb: 'agent.identity',
      patch: { id, name, type, knot: { rig, loom } },
      causes: [],
    });
    await room.state.caughtUp();
  }
  return id;
}
