import type { Disposable } from '../../common/emitter';
import { Serial } from '../../common/serial';
import { foldAll } from '../../ledger/folds/fold';
import { toolFold } from '../../ledger/folds/tool';
import { endingRow } from '../../ledger/folds/turn-rows';
import { readAll } from '../../ledger/reader';
import type { Interaction } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';
import { agentIn, readTitle } from '../lookup';
import type { BridgeParts } from '../parts';
import { openingOf } from './origin';
import { noteOnCall, noteOnPrompt, notesOnEnd } from './render/notes';
import { readRows, readTurn } from './turn-reader';

const TURN_VERBS: Verb[] = ['turn.prompted', 'turn.replied', 'turn.ended'];

/** Tells the terminal what mirrored conversations do, as it happens and however Discord is faring. */
export function followForOperator(parts: BridgeParts): Disposable {
  const { ledger, links, detach } = parts;
  const order = new Serial();

  async function tell(bot: string, record: Interaction): Promise<void> {
    const isOfTurn = TURN_VERBS.includes(record.verb);
    const notes = await (isOfTurn ? notesOnTurn(parts, record) : notesOnCall(parts, record));
    notes.forEach((text) => parts.note({ bot, text }));
  }

  return ledger.onDidAppend((records) => {
    for (const record of records) {
      const link = links.of(record.channel);
      if (link && (TURN_VERBS.includes(record.verb) || verdictOf(record))) {
        detach(order.run(() => tell(link.bot, record)));
      }
    }
  });
}

async function notesOnTurn(parts: BridgeParts, record: Interaction): Promise<string[]> {
  const turn = await readTurn(parts.ledger, record.target.artifact);
  if (!turn?.prompt) {
    return [];
  }
  const opening = openingOf(turn);
  if (record.verb === 'turn.prompted') {
    return [noteOnPrompt(opening, await readTitle(parts, turn.scope))];
  }
  const ending = endingRow(turn);
  const rows = await readRows(parts.ledger, turn);
  return ending ? notesOnEnd({ opening, rows, ending }, turn.prompt.time) : [];
}

async function notesOnCall({ ledger, view }: BridgeParts, record: Interaction): Promise<string[]> {
  const filter = { home: ledger.home, artifacts: [record.target.artifact] };
  const tool = foldAll(toolFold, await readAll(ledger.store, filter));
  const { folder } = agentIn(view(), record.channel) ?? view();
  return tool ? [noteOnCall(tool.call, folder, verdictOf(record) === 'deny')] : [];
}

/** Present if the record settles whether a call runs. */
function verdictOf(record: Interaction): 'allow' | 'deny' | undefined {
  switch (record.verb) {
    case 'tool.classified':
      return record.patch.verdict === 'ask' ? undefined : record.patch.verdict;
    case 'tool.approved':
    case 'tool.bypassed':
      return 'allow';
    case 'tool.denied':
      return 'deny';
    default:
      return undefined;
  }
}
