import * as vscode from 'vscode';
import type { Choice } from '../conflicts/choices';
import type { Panels } from '../panel/panels';
import type { PanelServices } from '../panel/services';
import { register, registerForRows } from '../register-command';
import type { Rooms } from '../rooms/rooms';
import { OfferActions } from './actions';
import { Cards, CHOOSE_COMMAND } from './cards';
import { buttonsOf, pickRuling } from './choices';
import { OfferDiffs } from './diffs';
import type { NodeOf } from './nodes';
import { notifyOfContests } from './notifier';
import type { Target } from './plan';
import { Shelves } from './shelves';
import { OffersTree } from './tree';

interface Row {
  target: Target;
}

export function registerOffers(
  rooms: Rooms,
  panels: Panels,
  { extension, previews }: PanelServices,
): vscode.Disposable {
  const shelves = new Shelves(rooms);
  const diffs = new OfferDiffs(extension);
  const actions = new OfferActions(diffs, previews);
  const cards = new Cards(rooms, shelves, (contest, letter) =>
    buttonsOf(contest, letter, extension),
  );

  function open(node: NodeOf<'offer' | 'refusal' | 'conflict' | 'verdict'>): Promise<void> {
    switch (node.kind) {
      case 'offer':
      case 'refusal':
        return actions.review(node.target);
      case 'conflict':
        return cards.show(node.room, node.contest.path, node.contest.conflict.id);
      case 'verdict':
        return cards.show(node.room, node.path);
    }
  }

  async function showConversation({ room, author }: NodeOf<'conversation'>): Promise<void> {
    if (author?.scope !== undefined) {
      await panels.show({ room: room.id, scope: author.scope });
    }
  }

  const takeShown = (uri?: vscode.Uri): Promise<void> => actions.takeShown(diffs.planIn(uri));

  return vscode.Disposable.from(
    shelves,
    cards,
    new OffersTree(rooms, shelves),
    notifyOfContests(shelves, cards),
    register('quipu.offers.open', open),
    registerForRows('quipu.offers.take', ({ target }: Row) => actions.take(target)),
    registerForRows('quipu.offers.replace', ({ target }: Row) =>
      actions.review({ ...target, replaces: true }),
    ),
    registerForRows('quipu.offers.dismiss', ({ target }: Row) => actions.dismiss(target)),
    register('quipu.offers.takeShown', takeShown),
    register('quipu.offers.replaceShown', takeShown),
    register('quipu.offers.dismissShown', (uri?: vscode.Uri) =>
      actions.dismissShown(diffs.planIn(uri)),
    ),
    registerForRows('quipu.offers.rule', (node?: NodeOf<'conflict'>) =>
      pickRuling(node ? [node.contest] : shelves.contests, extension),
    ),
    registerForRows('quipu.offers.showConversation', showConversation),
    register('quipu.offers.reload', () => shelves.refresh()),
    register(CHOOSE_COMMAND, (choice: Choice) => choice.run()),
  );
}
