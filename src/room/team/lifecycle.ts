import { messageOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import { SHELL_TYPE, type AgentDetails, type AgentIdentity } from '../../ledger/agent';
import type { Speaker } from '../../ledger/discord-patches';
import { needsFreshStart, type ScopeState } from '../../ledger/folds/roster';
import { readLatest } from '../../ledger/reader';
import { BY_OWNER } from '../authors';
import type { Conversations } from '../conversations';
import { idFrom, newIdOf } from '../ids';
import type { RoomParts } from '../parts';
import { changeScope, openScope } from '../scopes';
import { findAgentType } from '../settings';
import { guestAmong } from '../turn/guests';
import { companionsOf, currentScope, member, members, scopesOf } from './lookup';
import { preference } from './preferences';
import { addAgent, changeAgent, recordDeactivation, recordRemoval } from './roster';
import { sendStartupPrompt, startupPromptOf } from './startup-prompt';

/** Present if a guest is behind it. A startup prompt then runs on their behalf. */
interface Behalf {
  guest?: Speaker;
}

/** Starts, stops and restarts whole agents, each of which may have many conversations. */
export class Lifecycle {
  /** Two messages to an agent that has no conversation must not open two. */
  readonly #openings = new Serial();
  readonly #openedAt = Date.now();
  /** Conversations that were opened to go without a startup prompt. */
  readonly #promptless = new Set<string>();
  #hasLaunched = false;

  constructor(
    private readonly parts: RoomParts,
    private readonly conversations: Conversations,
  ) {}

  /** The first agent of a type in the room's own folder, which is added if there is none. */
  agentOfType(name: string | undefined): Promise<string> {
    return this.#openings.run(async () => {
      const { type, title } = findAgentType(this.parts.settings, name);
      const known = members(this.parts.state)
        .map(({ identity }) => identity)
        .find((each) => each.type === type && !(each.folder ?? each.companionOf ?? each.creator));
      return known?.id ?? addAgent(this.parts, { name: title, type });
    });
  }

  /** Opens a fresh conversation, whose first message is the agent's startup prompt. */
  async openConversation(
    id: string,
    { skipsStartup, key, guest }: Behalf & { skipsStartup?: boolean; key?: string } = {},
  ): Promise<string> {
    const agent = this.#talker(id);
    const scope =
      key === undefined ? newIdOf(this.parts.ledger.home) : idFrom(this.parts.ledger.home, id, key);
    if (this.parts.state.scopes.has(scope)) {
      return scope;
    }
    const startup = skipsStartup ? undefined : await startupPromptOf(this.parts, agent);
    if (skipsStartup && agent.startupPrompt) {
      this.#promptless.add(scope);
    }
    await openScope(this.parts, { scope, agent: id, startup, guest });
    // Each process takes hundreds of megabytes, and a conversation can resume without its own.
    for (const earlier of this.conversations.of(id).filter((each) => each.scope !== scope)) {
      void earlier.dozeIfIdle();
    }
    return scope;
  }

  /** Answers with its conversation at once. How the start goes shows in that one's state. */
  start(id: string, { isFresh, guest }: Behalf & { isFresh?: boolean } = {}): Promise<string> {
    return this.#openings.run(async () => {
      const agent = this.#talker(id);
      const current = currentScope(this.parts.state, id);
      const isLeftBehind = current && (isFresh === true || this.#isFromEarlierLaunch(current));
      // One in which nothing was said is as fresh as a new one.
      const isKept = current && !(isLeftBehind && (await this.#hasStory(current.scope)));
      const scope = isKept ? current.scope : await this.openConversation(id, { guest });
      if (isKept && hasJustArrived(current)) {
        await changeScope(this.parts, scope, { verb: 'scope.resumed', patch: {} });
      }
      if (isKept && agent.startupPrompt && (await this.#isUnbegun(current, isFresh))) {
        await sendStartupPrompt(this.parts, agent, current, guest);
      }
      void this.conversations.get(scope).start();
      return scope;
    });
  }

  /** Starts an agent for which messages may wait, on behalf of any guest behind those. */
  startForMail(id: string): Promise<string> {
    const guest = guestAmong(this.parts.post.waitingFor(id).map(({ mail }) => mail));
    return this.start(id, { guest });
  }

  /** Starts what is due when the room's folder is opened. Only the first call counts. */
  async launch(): Promise<void> {
    const due = this.#hasLaunched ? [] : members(this.parts.state);
    this.#hasLaunched = true;
    for (const { identity } of due) {
      if (identity.type !== SHELL_TYPE && this.#isDue(identity)) {
        await this.startForMail(identity.id).catch((error: unknown) =>
          this.parts.log.warn(messageOf(error)),
        );
      }
    }
  }

  async restart(id: string, { isFresh = false } = {}): Promise<string> {
    this.#talker(id);
    await this.#halt(id);
    const restores = preference(this.parts, 'quipu.restoreConversations');
    return this.start(id, { isFresh: isFresh || !restores });
  }

  /** Stops the agent and its companions, and ends the watches that would start them again. */
  async deactivate(id: string): Promise<void> {
    const party = [member(this.parts.state, id).identity, ...companionsOf(this.parts.state, id)];
    const { state, watches } = this.parts;
    const armed = party
      .flatMap((each) => scopesOf(state, each.id))
      .flatMap(({ scope }) => watches.of(scope));
    await Promise.all([
      watches.cancel(armed, { reason: 'deactivated' }, BY_OWNER),
      ...party.map((each) => this.#halt(each.id)),
      ...party.map((each) => recordDeactivation(this.parts, each.id)),
    ]);
  }

  /** Restarts a running agent if the change needs it. Companions in its folder follow it. */
  async edit(id: string, details: AgentDetails): Promise<void> {
    const { state } = this.parts;
    const before = member(state, id).identity;
    const wasRunning = this.isRunning(id);
    await changeAgent(this.parts, id, details);
    const after = member(state, id).identity;
    if (needsFreshStart(before, after) || before.options !== after.options) {
      await this.#halt(id);
      if (wasRunning && after.type !== SHELL_TYPE) {
        await this.start(id);
      }
    }
    const followers = companionsOf(state, id).filter(
      ({ folder }) => folder === before.folder && folder !== after.folder,
    );
    for (const companion of followers) {
      await this.edit(companion.id, { ...companion, folder: after.folder });
    }
  }

  /** Takes the agent and its companions off the roster. Their conversations stay. */
  async remove(id: string, movedTo?: string, deed = BY_OWNER): Promise<void> {
    const party = [...companionsOf(this.parts.state, id), member(this.parts.state, id).identity];
    // On record first, so that no message can start them again.
    for (const each of party) {
      await recordRemoval(this.parts, each.id, movedTo, deed);
    }
    await Promise.all(party.map((each) => this.#halt(each.id)));
  }

  /** Whether it has a process, is starting one, or has given one up only because it was idle. */
  isRunning(id: string): boolean {
    return this.conversations.of(id).some(({ isRunning }) => isRunning);
  }

  #talker(id: string): AgentIdentity {
    const { identity } = member(this.parts.state, id);
    if (identity.type === SHELL_TYPE) {
      throw new Error(`${identity.name} is a shell, which has a terminal and no conversation.`);
    }
    return identity;
  }

  async #hasStory(channel: string): Promise<boolean> {
    const verbs = ['channel.message', 'turn.prompted', 'row.inherited', 'shell.started'];
    return (await readLatest(this.parts.ledger.store, { channel, verbs })) !== undefined;
  }

  /** It may have been opened, to be looked at, before its agent was given a startup prompt. */
  async #isUnbegun({ scope, origin }: ScopeState, isFresh = false): Promise<boolean> {
    const isTaken =
      origin !== undefined ||
      this.#promptless.has(scope) ||
      this.conversations.get(scope).isRunning;
    return (isFresh || !isTaken) && !(await this.#hasStory(scope));
  }

  #isFromEarlierLaunch({ scope, enteredAt, origin }: ScopeState): boolean {
    const isUntouched =
      !origin && enteredAt < this.#openedAt && !this.conversations.get(scope).hasEverRun;
    return isUntouched && !preference(this.parts, 'quipu.restoreConversations');
  }

  #isDue({ id, activation }: AgentIdentity): boolean {
    const { state, post } = this.parts;
    const current = currentScope(state, id);
    const hasArrived = current !== undefined && hasJustArrived(current);
    const hasMail = post.waitingFor(id).some(({ mail }) => !mail.isBroadcast);
    const isActive = activation === 'active' && !member(state, id).isDeactivated;
    return isActive || hasArrived || hasMail;
  }

  async #halt(id: string): Promise<void> {
    const { state } = this.parts;
    // A request that an earlier process left open belongs to no live conversation yet.
    const asking = new Set([...state.openApprovals.values()].map(({ scope }) => scope));
    const left = scopesOf(state, id).filter(({ scope }) => asking.has(scope));
    const all = [
      ...this.conversations.of(id),
      ...left.map(({ scope }) => this.conversations.get(scope)),
    ];
    await Promise.all([...new Set(all)].map((conversation) => conversation.halt('panel')));
  }
}

/** Whether it was moved here, and has not been started since. */
function hasJustArrived({ origin, enteredAt, position }: ScopeState): boolean {
  return origin?.kind === 'move' && enteredAt === position.time;
}
