import { exactLine } from '../../common/text';
import { readStoredLedger } from '../../room/data/stored-ledger';
import { rememberedRules } from '../../room/permissions/explain';
import { dateOf, shortHash } from '../../room/story/layout';
import { Narrator } from '../../room/story/narrator';
import type { RememberedRule } from '../../room/views';
import { passThroughRoom, refuseAgents } from '../as-owner';
import { refuseOperands, UsageError, type Invocation } from '../command';
import { Settings } from '../settings';
import { syncOrWarn } from '../team/syncing';

/** A rule's ID here is the hash of the record that made it, so "quipu why" takes it too. */
export async function list(invocation: Invocation): Promise<void> {
  const { operands, output, folder } = invocation;
  refuseOperands(operands);
  const rules = await rememberedRules(new Settings(invocation).roomOptions);
  if (rules.length === 0) {
    output.note(`No rules are remembered in ${folder}.`);
    return;
  }
  await readStoredLedger(invocation, async (store) => {
    const narrator = await Narrator.load(store, folder);
    for (const each of rules) {
      const reach = each.scope
        ? `for the conversation "${await narrator.titleOf(each.scope)}"`
        : 'for this room';
      output.line([shortHash(each.hash), dateOf(each), exactLine(each.rule), reach].join('  '));
    }
  });
}

export async function revoke(invocation: Invocation): Promise<void> {
  const [given, ...rest] = invocation.operands;
  refuseOperands(rest);
  if (!given) {
    throw new UsageError('An ID is needed. "quipu policy list" shows them.');
  }
  await refuseAgents(invocation);
  const { roomOptions } = new Settings(invocation);
  // Looked up before the room opens, so that a mistake leaves no trace.
  const { id, rule } = findRule(await rememberedRules(roomOptions), given);
  await passThroughRoom(roomOptions, invocation, async (room, interruptions) => {
    await room.run({ type: 'revokeRule', id });
    invocation.output.line(`Revoked ${exactLine(rule)}`);
    await syncOrWarn(room, invocation, interruptions);
  });
}

function findRule(rules: RememberedRule[], given: string): RememberedRule {
  const [found, ...others] = rules.filter(({ hash }) => hash.startsWith(given.toLowerCase()));
  if (!found || others.length > 0) {
    const fault = found ? 'Several remembered rules have' : 'No remembered rule has';
    throw new Error(`${fault} an ID that starts with "${given}". "quipu policy list" shows them.`);
  }
  return found;
}
