import type { APIPartialEmoji } from 'discord-api-types/v10';
import { messageOf } from '../../common/errors';
import type { TurnState } from '../../ledger/folds/turn';
import { newId } from '../../room/ids';
import type { Bot } from '../gateway/contract';
import { EMOJI, glyphOf } from '../glyphs';
import type { BridgeParts } from '../parts';
import { fitted } from '../text/escape';
import { pointOfCue } from './cue-point';
import { isUnsent, latestTurn, liveTurn } from './live-turn';
import type { Target } from './resolve';

export const CONTROLS = ['stop', 'retry', 'rewind', 'checkpoint'] as const;

export type Control = (typeof CONTROLS)[number];

const FAILURES: Record<Control, string> = {
  stop: 'Nothing was stopped.',
  retry: 'Nothing was tried again.',
  rewind: 'Nothing was rewound.',
  checkpoint: 'No checkpoint was set.',
};
const MOST_CAUSE_LENGTH = 500;
const place = 'discord';

/** A server's own emoji has an id, and is no control whatever it is called. */
export function controlOf({ id, name }: APIPartialEmoji): Control | undefined {
  const glyph = id ? undefined : glyphOf(name ?? '');
  return CONTROLS.find((control) => control === glyph);
}

/** The mirror tells of what was done, from its records. What cannot be done is told here. */
export async function carryOut(
  parts: BridgeParts,
  bot: Bot,
  control: Control,
  target: Target,
): Promise<void> {
  try {
    await (control === 'stop' ? stop(parts, target) : move(parts, control, target));
  } catch (error) {
    parts.closing.throwIfAborted();
    tellWhyNot(parts, bot, target, `${FAILURES[control]} ${messageOf(error)}`);
  }
}

async function stop(
  { room, view }: BridgeParts,
  { link: { scope }, about }: Target,
): Promise<void> {
  const { agents, knots } = view();
  const conversation = [...agents, ...knots]
    .flatMap(({ conversations }) => conversations)
    .find((each) => each.scope === scope);
  if (conversation && conversation.activity !== 'idle') {
    await room.run({ type: 'stop', scope, place });
  } else if (about !== 'others') {
    throw new Error('No turn is running.');
  }
}

async function move(
  parts: BridgeParts,
  control: Exclude<Control, 'stop'>,
  { link: { scope }, about, cue }: Target,
): Promise<void> {
  const { room, ledger } = parts;
  const marked = control === 'rewind' && cue ? await pointOfCue(parts, scope, cue) : undefined;
  if (marked) {
    await room.run({ type: 'rewind', scope, point: marked, what: 'conversation', place });
    return;
  }
  if (about === 'card' || about === 'others') {
    return;
  }
  if (about === 'unrelated') {
    throw new Error('That message belongs to no turn.');
  }
  const turn = await (about === 'latest'
    ? latestTurn(ledger, scope)
    : liveTurn(ledger, scope, about.turn));
  if (control === 'checkpoint') {
    await setCheckpoint(parts, turn);
    return;
  }
  if (control === 'retry' && isUnsent(turn)) {
    // The agent has nothing to forget, so the turns since then stay.
    await room.run({ type: 'sendAgain', scope, turn: turn.id, place });
    return;
  }
  const resend = control === 'retry' ? ({ place } as const) : undefined;
  const point = { before: turn.id };
  await room.run({ type: 'rewind', scope, point, what: 'conversation', place, resend });
}

/** A reaction cannot say a name, so they are numbered. */
async function setCheckpoint({ room }: BridgeParts, { id, scope, end }: TurnState): Promise<void> {
  if (!end) {
    throw new Error('That turn has not ended yet.');
  }
  const { checkpoints } = await room.run({ type: 'listCheckpoints', scope });
  const numbers = checkpoints.map(({ name }) => Number(/^Discord (\d{1,9})$/.exec(name)?.[1] ?? 0));
  const name = `Discord ${Math.max(0, ...numbers) + 1}`;
  await room.run({ type: 'checkpoint', scope, turn: id, name, place });
}

/** Where the owner has reacted, except that the room's channel stays clear. */
function tellWhyNot(parts: BridgeParts, bot: Bot, { message, link }: Target, text: string): void {
  const isTopLevel = message.channelId === link.channelId;
  const where = isTopLevel
    ? { channelId: link.threadId }
    : { channelId: message.channelId, replyTo: message.messageId };
  const body = { content: `${EMOJI.warning} ${fitted(text, MOST_CAUSE_LENGTH)}` };
  const subject = { kind: 'cue', scope: link.scope } as const;
  parts.detach(
    parts.outbox.show(bot, { key: `control:${newId()}`, ...where, subject, causes: [], body }),
  );
}
