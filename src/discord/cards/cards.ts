import { GatewayDispatchEvents, type GatewayDispatchPayload } from 'discord-api-types/v10';
import type { Disposable } from '../../common/emitter';
import type { Posted } from '../delivery/contract';
import type { Bot } from '../gateway/contract';
import { onInteraction } from '../interactions';
import type { BridgeParts } from '../parts';
import { ApprovalCards } from './approval/approvals';
import { hearReaction } from './approval/reactions';
import { Board } from './board';
import { catchUp } from './catch-up';
import { hearClick } from './clicks';
import { ConflictCards } from './conflict/conflicts';
import { ContestCards } from './contest/contests';
import { NoteCards } from './knowledge/clashes';
import { tellOfLostNotes } from './knowledge/losses';
import { tellOfOverrides } from './override/overrides';
import { QuestionCards } from './question/questions';

/** Puts to the owner in Discord what waits for them, and takes their answers. */
export function startCards(parts: BridgeParts): Disposable {
  const { room, links, bots, detach } = parts;
  const ownKinds = [
    new ApprovalCards(parts),
    new QuestionCards(parts),
    new ConflictCards(parts),
    new NoteCards(parts),
  ];
  const contests = new ContestCards(parts);
  const contestBoard = new Board(parts, contests);
  const boards = [...ownKinds.map((kind) => new Board(parts, kind)), contestBoard];

  function refresh(): void {
    boards.forEach((board) => board.refresh());
  }

  function replace(isGone: (posted: Posted | undefined) => boolean): void {
    boards.forEach((board) => board.replace(isGone));
  }

  /** With a new connection or thread, a card that had nowhere to go may get there. */
  function tryAgain(): void {
    replace((posted) => !posted);
    refresh();
  }

  /** What became of a card while this machine was away is known only once it has synced. */
  function followContests(): void {
    contestBoard.replace((posted) => !posted);
    contestBoard.refresh();
    bots.forEach((bot) => contestBoard.sweep(bot));
  }

  function onConnect(bot: Bot): void {
    const onGone = ({ key }: Posted): void => replace((posted) => posted?.key === key);
    boards.forEach(({ kind }) => detach(catchUp(parts, bot, { kind: kind.name, onGone })));
    boards.forEach((board) => board.sweep(bot));
    tryAgain();
  }

  function onEvent(bot: Bot, event: GatewayDispatchPayload): void {
    switch (event.t) {
      case GatewayDispatchEvents.MessageReactionAdd:
        detach(hearReaction(parts, bot, event.d));
        break;
      case GatewayDispatchEvents.MessageDelete:
        replace((posted) => posted?.messageId === event.d.id);
        break;
      case GatewayDispatchEvents.MessageDeleteBulk:
        replace((posted) => event.d.ids.some((id) => id === posted?.messageId));
        break;
      case GatewayDispatchEvents.ThreadDelete:
        replace((posted) => posted?.channelId === event.d.id);
        break;
      default:
        break;
    }
  }

  const owned = [
    room.watchRoom(refresh),
    links.onDidChange(tryAgain),
    contests,
    contests.onDidChange(followContests),
    tellOfOverrides(parts),
    tellOfLostNotes(parts),
    ...bots.flatMap((bot) => [
      bot.onDidConnect(() => onConnect(bot)),
      bot.onEvent((event) => onEvent(bot, event)),
      onInteraction(bot, (interaction) => detach(hearClick(parts, boards, { bot, interaction }))),
    ]),
  ];
  return { dispose: () => owned.forEach((each) => each.dispose()) };
}
