import type { Speaker } from '../ledger/discord-patches';
import type { ScopeState } from '../ledger/folds/roster';
import type { Author, Ledger, Statement } from '../ledger/ledger';
import type { Hash } from '../ledger/record';
import type { Patch } from '../ledger/verbs';
import { BY_OWNER, OWNER, QUIPU } from './authors';
import { newIdOf, newTurnId } from './ids';
import type { RoomParts } from './parts';
import type { Heirloom } from './team/inheritance';
import { agentOf, currentScope, member } from './team/lookup';

const MOST_TITLE_LENGTH = 200;

type Change = Extract<Statement, { verb: `scope.${string}` }>;

/** A conversation to open, with what it has from the start. */
interface Opening extends Patch<'scope.opened'> {
  scope?: string;
  title?: string;
  choices?: Record<string, string>;
  heirlooms?: Heirloom[];
  startup?: string;
  /** On whose behalf the startup prompt runs, if not the owner's. */
  guest?: Speaker;
}

/** Resolves with the new scope once the room's view has it. All its records share one write. */
export async function openScope(
  { ledger, state }: RoomParts,
  {
    scope = newIdOf(ledger.home),
    agent,
    origin,
    title,
    choices = {},
    heirlooms = [],
    startup,
    guest,
  }: Opening,
  { author, causes: reasons } = BY_OWNER,
): Promise<string> {
  const artifact = `scope:${scope}`;
  // Entered later than the agent's others, whatever the clock says.
  const current = currentScope(state, agent);
  const earlier =
    current && isAhead(current) ? await lastChange(ledger, current) : current?.position.hash;
  const causes = reasons.length > 0 ? reasons : [member(state, agent).head, earlier ?? []].flat();
  const opening = { verb: 'scope.opened', patch: { agent, origin } } as const;
  const { hash } = ledger.append({ ...opening, author, channel: scope, artifact, causes });
  const append = (by: Author, artifact: string, statement: Statement, source?: Hash): void => {
    ledger.append({ ...statement, author: by, channel: scope, artifact, causes: [source ?? hash] });
  };

  if (title !== undefined) {
    append(QUIPU, artifact, { verb: 'scope.titled', patch: { title } });
  }
  for (const [picker, value] of Object.entries(choices)) {
    append(OWNER, artifact, { verb: 'scope.configured', patch: { picker, value } });
  }
  heirlooms.forEach(({ row, source }, index) => {
    append(QUIPU, `past:${scope}/${index + 1}`, { verb: 'row.inherited', patch: { row } }, source);
  });
  if (startup !== undefined) {
    const patch = { text: startup, isStartup: true, guest };
    append(OWNER, newTurnId(ledger.home), { verb: 'channel.message', patch });
  }
  await ledger.flush();
  await state.caughtUp();
  return scope;
}

/**
 * Makes a conversation the agent's current one, as a message from the owner does. One from a guest
 * only takes it out of the archive: it must not draw the agent's mail to where the guest can read.
 */
export async function enterScope(parts: RoomParts, scope: string, guest?: Speaker): Promise<void> {
  const { state } = parts;
  const { id } = agentOf(state, scope);
  member(state, id);
  if (state.scopes.get(scope)?.isArchived) {
    const change = { verb: 'scope.archived', patch: { isArchived: false } } as const;
    await changeScope(parts, scope, change, guest ? QUIPU : OWNER);
  }
  if (!guest && currentScope(state, id)?.scope !== scope) {
    await changeScope(parts, scope, { verb: 'scope.resumed', patch: {} });
  }
}

/** Records the owner's change to a conversation, and resolves once the room's view has it. */
export async function changeScope(
  { ledger, state }: RoomParts,
  scope: string,
  change: Change,
  author = OWNER,
): Promise<void> {
  const changed = state.scopes.get(scope);
  if (!changed) {
    throw new Error(`This room has no conversation "${scope}".`);
  }
  const artifact = `scope:${scope}`;
  // With the last change as its cause, going back to an earlier value is a new record.
  const causes = await lastChange(ledger, changed);
  const current = change.verb === 'scope.resumed' ? currentScope(state, changed.agent) : undefined;
  if (current && isAhead(current)) {
    causes.push(...(await lastChange(ledger, current)));
  }
  await ledger.commit({ ...change, author, channel: scope, artifact, causes });
  await state.caughtUp();
}

/** The clock has been set back since it was entered. Only a cause then makes another entry later. */
function isAhead({ enteredAt }: ScopeState): boolean {
  return enteredAt > Date.now();
}

async function lastChange({ store }: Ledger, { scope }: ScopeState): Promise<Hash[]> {
  const latest = await store.query({ artifacts: [`scope:${scope}`], newestFirst: true, limit: 1 });
  return latest.map(({ hash }) => hash);
}

export function checkedTitle(text: string): string {
  const title = text.trim().replace(/\s+/g, ' ');
  if (title === '' || title.length > MOST_TITLE_LENGTH) {
    throw new Error(`A title needs 1 to ${MOST_TITLE_LENGTH} characters.`);
  }
  return title;
}
