import type * as vscode from 'vscode';
import { authorsOf } from '../../room/offers/wording';
import { describePlace } from '../../webview/shared/file-place';
import { visibleText } from '../../webview/shared/visible-text';
import { offer } from '../choices';
import type { Choice } from '../conflicts/choices';
import { excerptOf } from '../conflicts/conflict-text';
import { editResolution } from '../conflicts/resolution-editor';
import { pickOne } from '../pick-one';
import { pickText } from '../pick-text';
import { openDiff } from '../reading/open-diff';
import { cardAt } from './cards';
import { rule } from './rule';
import { canRule, placeHere, type Contest } from './shelves';
import { placeOf } from './wording';

type Lettered = Contest['conflict']['drafts'][number];

/** The buttons over a draft of a card, or without a letter over the conflict itself. */
export function buttonsOf(
  contest: Contest,
  letter: string | undefined,
  extension: vscode.ExtensionContext,
): (Choice | string)[] {
  const { room, conflict } = contest;
  const [first] = conflict.drafts;
  const draft = conflict.drafts.find((each) => each.letter === letter);
  if (!draft || !first) {
    return canRule(room)
      ? writing(contest, extension)
      : ['An owner of the shared room will choose'];
  }
  const diff = { path: contest.path, oldText: first.text, newText: draft.text };
  const compare = {
    label: `$(diff) Compare with ${first.letter}`,
    run: () => openDiff(diff, extension, `${first.letter} ↔ ${draft.letter}`),
  };
  return [
    ...(canRule(room) ? [choosing(contest, draft)] : []),
    ...(draft === first ? [] : [compare]),
    ...(placeHere(room, draft) ? ['In your file'] : []),
  ];
}

/** Asks which of the conflicts, if there are several, and then for the ruling. */
export async function pickRuling(
  contests: Contest[],
  extension: vscode.ExtensionContext,
): Promise<void> {
  const open = contests.filter(({ room }) => canRule(room));
  if (open.length === 0) {
    throw new Error('There is no conflict between members on which you can rule.');
  }
  const contest = await pickOne(open, 'Which conflict do you want to rule on?', (each) => [
    describePlace(placeOf(each)),
    each.conflict.drafts.map(authorsOf).join(' ↔ '),
  ]);
  if (contest) {
    const drafts = contest.conflict.drafts.map((draft) => choosing(contest, draft));
    const place = visibleText(describePlace(placeOf(contest)));
    const placeHolder = `What should stand at ${place}, for every member?`;
    const choices = [...drafts, ...writing(contest, extension)];
    await offer(choices, { placeHolder });
  }
}

function choosing({ room, path, conflict }: Contest, draft: Lettered): Choice {
  return {
    label: `$(check) Choose ${draft.letter}`,
    description: pickText(authorsOf(draft)),
    detail: pickText(excerptOf(draft)),
    run: () => rule(room, { path, conflict: conflict.id, choice: { draft: draft.letter } }),
  };
}

/** None if no draft is text. The editor begins with the draft that is in the file here. */
function writing(contest: Contest, extension: vscode.ExtensionContext): Choice[] {
  const { room, path, conflict } = contest;
  const texts = conflict.drafts.filter(({ isText }) => isText);
  const start = texts.find((draft) => placeHere(room, draft)) ?? texts[0];
  if (!start) {
    return [];
  }
  const { line = 1 } = placeOf(contest);
  const beginning = { path, line, conflict: conflict.id, text: start.text, isShared: true };
  const run = (): Promise<void> => editResolution(room, beginning, cardAt(room, path), extension);
  return [{ label: '$(edit) Write my own', run }];
}
