import { messageOf } from '../../common/errors';
import type { Draft, Ledger } from '../../ledger/ledger';
import { ROOM_CHANNEL, type Interaction } from '../../ledger/record';
import { parseRule } from '../../policy/rule';
import { OWNER } from '../authors';
import type { CommandOf } from '../commands';
import { newId } from '../ids';
import type { RoomState } from '../room-state';

type Remember = NonNullable<CommandOf<'settle'>['remember']>;

/** The records for "Always allow" on a request. Throws if any of the rules is malformed. */
export function rememberingDrafts(remember: Remember, asked: Interaction<'tool.asked'>): Draft[] {
  const rules = [...new Set(remember.rules.map((rule) => rule.trim()).filter(Boolean))];
  if (rules.length === 0) {
    throw new Error('Write a rule to remember, such as Bash(npm test*).');
  }
  rules.forEach(refuseMalformed);
  const scope = remember.for === 'conversation' ? asked.channel : undefined;
  return rules.map((rule) => ({
    author: OWNER,
    channel: ROOM_CHANNEL,
    artifact: `rule:${newId()}`,
    verb: 'rule.remembered',
    patch: { rule, scope },
    causes: [asked.hash],
  }));
}

export async function revokeRule(ledger: Ledger, state: RoomState, id: string): Promise<void> {
  const remembered = state.remembered.get(id);
  if (!remembered) {
    throw new Error(`This room remembers no rule "${id}".`);
  }
  await ledger.commit({
    author: OWNER,
    channel: ROOM_CHANNEL,
    artifact: id,
    verb: 'rule.revoked',
    patch: { rule: remembered.rule },
    causes: [remembered.hash],
  });
  await state.caughtUp();
}

function refuseMalformed(rule: string): void {
  try {
    parseRule(rule);
  } catch (error) {
    throw new Error(`The rule ${rule} is malformed: ${messageOf(error)}.`, { cause: error });
  }
}
