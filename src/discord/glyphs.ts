import type { APIMessage } from 'discord-api-types/v10';

/** In their full form, the only one that Discord takes for a reaction or a button. */
export const EMOJI = {
  working: '👀',
  done: '🏁',
  warning: '⚠️',
  stopped: '⏹️',
  allow: '✅',
  deny: '❌',
  stop: '🛑',
  retry: '🔁',
  rewind: '⏪',
  checkpoint: '🧷',
  request: '🔐',
  conflict: '🔀',
  takeA: '🅰️',
  takeB: '🅱️',
  write: '✏️',
  denied: '⛔',
  asks: '✋',
  watch: '⏳',
  imported: '📥',
} as const;

/** For text alone: these are no emoji. */
export const SIGNS = {
  turn: '▸',
  state: '◆',
  step: '→',
  bullet: '•',
  result: '↳',
  succeeded: '✓',
  failed: '✗',
  planned: '○',
  inProgress: '◐',
} as const;

export type Glyph = keyof typeof EMOJI;

const STATUSES: Glyph[] = ['working', 'done', 'warning', 'stopped'];

const SHORTCODES: Record<Glyph, string[]> = {
  working: ['eyes'],
  done: ['checkered_flag'],
  warning: ['warning'],
  stopped: ['stop_button', 'black_square_for_stop'],
  allow: ['white_check_mark'],
  deny: ['x'],
  stop: ['octagonal_sign', 'stop_sign'],
  retry: ['repeat'],
  rewind: ['rewind'],
  checkpoint: ['safety_pin'],
  request: ['closed_lock_with_key'],
  conflict: ['twisted_rightwards_arrows'],
  takeA: ['a'],
  takeB: ['b'],
  write: ['pencil2'],
  denied: ['no_entry'],
  asks: ['raised_hand'],
  watch: ['hourglass_flowing_sand'],
  imported: ['inbox_tray'],
};

/** The glyph that a reaction spells, with or without a variation selector, or as a `:shortcode:`. */
export function glyphOf(spelling: string): Glyph | undefined {
  const wanted = bare(spelling);
  return (Object.keys(EMOJI) as Glyph[]).find(
    (glyph) =>
      bare(EMOJI[glyph]) === wanted || SHORTCODES[glyph].some((code) => `:${code}:` === wanted),
  );
}

/** The status reactions on a message that are of the bot which has read it. */
export function ownStatuses({ reactions = [] }: APIMessage): Glyph[] {
  const own = reactions.filter(({ me }) => me).map(({ emoji }) => glyphOf(emoji.name ?? ''));
  return STATUSES.filter((glyph) => own.includes(glyph));
}

function bare(spelling: string): string {
  return spelling.replace(/\uFE0E|\uFE0F/g, '').trim();
}
