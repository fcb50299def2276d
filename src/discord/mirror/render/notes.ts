import { counted } from '../../../common/counted';
import { printable } from '../../../common/text';
import type { Call } from '../../../ledger/call';
import { nameCall } from '../../../ledger/call-name';
import { EMOJI, SIGNS } from '../../glyphs';
import { gist } from './fit';
import type { EndedTurn } from './reply';
import { replyOf, toolsOf, type Opening } from './words';

const NAME_LENGTH = 40;
const TEXT_LENGTH = 80;
const DETAIL_LENGTH = 300;

// These are for a terminal, so they have no Markdown.

export function noteOnPrompt(opening: Opening, title: string | undefined): string {
  const author = opening.kind === 'message' ? (opening.from ?? 'owner') : 'Quipu';
  const where = title ? ` in #${line(title, NAME_LENGTH)}` : '';
  return `${SIGNS.turn} ${line(author, NAME_LENGTH)}${where}: "${line(opening.text)}"`;
}

export function noteOnCall(call: Call, folder: string, isDenied: boolean): string {
  const { tool, argument } = nameCall(call, folder);
  return `${isDenied ? EMOJI.denied : SIGNS.step} ${line(`${tool} ${argument}`)}`;
}

/** `start` is when the turn was prompted. */
export function notesOnEnd({ rows, ending }: EndedTurn, start: number): string[] {
  const { outcome, detail, position } = ending;
  const reply = line(replyOf(rows));
  const summary = [
    `turn ${outcome === 'replied' ? 'done' : outcome}`,
    counted(toolsOf(rows).length, 'tool'),
    `${((position.time - start) / 1000).toFixed(1)}s`,
  ];
  return [
    ...(reply ? [`${SIGNS.state} ${reply}`] : []),
    ...(detail ? [`${EMOJI.warning} ${line(detail, DETAIL_LENGTH)}`] : []),
    `── ${summary.join(' · ')}`,
  ];
}

function line(text: string, length = TEXT_LENGTH): string {
  return printable(gist(text, length));
}
