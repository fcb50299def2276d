import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { exact, exactLine, indent } from '../../common/text';
import type { Draft, Override, SharedConflict } from '../../room/offers/views';
import { authorsOf } from '../../room/offers/wording';
import { refuseOperands, UsageError } from '../command';
import { syncOrWarn } from '../team/syncing';
import type { Action, Context } from './action';
import { pathsAmong } from './selection';
import { notWritten } from './taking';

const RULE_HINT =
  '"offers rule" needs a conflict from "quipu offers conflicts", then a draft’s letter or --text.';

export const conflicts: Action = {
  options: ['json'],
  prepare: (operands) => ({ run: (context) => listConflicts(context, operands) }),
};

export const rule: Action = {
  options: ['text'],
  prepare([id, letter, ...rest], { flags }) {
    refuseOperands(rest);
    if (id === undefined || flags.has('text') === (letter !== undefined)) {
      throw new UsageError(RULE_HINT);
    }
    return letter === undefined
      ? { readInput: readText, run: (context, text = '') => ruleOn(context, id, { text }) }
      : { run: (context) => ruleOn(context, id, { draft: letter.toUpperCase() }) };
  },
};

async function listConflicts(context: Context, operands: string[]): Promise<void> {
  const { room, flags, output, folder } = context;
  const { contested } = await room.run({ type: 'listOffers' });
  const paths = pathsAmong(contested, operands, folder, 'No drafts of members meet');
  const { verdicts } = await room.run({ type: 'readVerdicts', paths });
  const cards = verdicts.flatMap(({ path, ...verdict }) => [
    ...verdict.conflicts.map((conflict) => spellOutConflict(path, conflict)),
    ...verdict.overrides.map((override) => spellOutOverride(path, override)),
  ]);
  const text = cards.length > 0 ? cards.join('\n\n') : 'There are no conflicts between members.';
  output.line(flags.has('json') ? JSON.stringify({ verdicts }) : text);
}

async function ruleOn(
  context: Context,
  id: string,
  choice: { draft: string } | { text: string },
): Promise<void> {
  const { room, output, interruptions } = context;
  const { verdicts } = await room.run({ type: 'readVerdicts' });
  const path = verdicts.find((each) => each.conflicts.some((conflict) => conflict.id === id))?.path;
  if (path === undefined) {
    throw new Error(`No conflict "${id}" is open. It may be settled, or its drafts have changed.`);
  }
  const { delay } = await room.run({ type: 'ruleOnConflict', path, conflict: id, choice });
  const winner = 'draft' in choice ? `Draft ${choice.draft}` : 'Your text';
  output.line(
    exactLine(`${winner} stands in ${path}, and is offered to each member who lacks it.`),
  );
  await syncOrWarn(room, context, interruptions);
  if ('text' in choice && delay !== undefined) {
    throw new Error(notWritten(path, delay));
  }
}

async function readText(): Promise<string> {
  const bytes = await buffer(process.stdin);
  // A pipe that has failed must not delete the lines.
  if (bytes.length === 0 || !isUtf8(bytes)) {
    throw new Error(`Nothing was ruled: stdin is ${bytes.length === 0 ? 'empty' : 'not UTF-8'}.`);
  }
  return bytes.toString();
}

function spellOutConflict(path: string, { id, drafts }: SharedConflict): string {
  const lines = drafts.map((draft) => spellOutDraft(`Draft ${draft.letter}`, draft));
  return [exactLine(`Conflict ${id} in ${path}`), ...lines].join('\n');
}

function spellOutOverride(path: string, { outcome, loser, winners }: Override): string {
  return [
    exactLine(`Settled by ${outcome === 'declined' ? 'a ruling' : 'rank'} in ${path}`),
    ...winners.map((winner) => spellOutDraft('Stands', winner)),
    spellOutDraft('Lost', loser),
  ].join('\n');
}

/** The margin keeps a member's text from passing for another draft. */
function spellOutDraft(label: string, { authors, places, text }: Draft): string {
  const names = authorsOf({ authors });
  const title = exactLine(`  ${label}, by ${names}, at their line ${places[0]?.line ?? 1}`);
  const body = text === '' ? '    (no lines)' : indent(exact(text.replace(/\n$/, '')), '    | ');
  return `${title}\n${body}`;
}
