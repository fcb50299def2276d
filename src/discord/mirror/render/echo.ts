import type { Attachment } from '../../../ledger/attachment';
import { nameAttachment } from '../../../ledger/folds/attachment-name';
import type { MessageRow, ShellRow } from '../../../ledger/folds/rows';
import type { Place } from '../../../ledger/verbs';
import type { Body } from '../../delivery/contract';
import { EMOJI, SIGNS } from '../../glyphs';
import { codeBlock, inlineCode, plain, quoted } from '../../text/escape';
import { headWithin } from '../../text/head';
import { LIMITS } from '../../text/limits';
import { masked } from '../../text/mask';
import { clipped, gist, lastLines, shortLine } from './fit';
import { nameAuthor, nameOwner, type Opening, type Scene } from './words';

const MOST_PARTS = 3;
const ATTACHMENTS_ROOM = 600;
const ATTACHMENT_LENGTH = 80;
const COMMAND_ROOM = 1400;
const DETAIL_ROOM = 300;

const PLACES: Record<Place, string> = {
  panel: 'in the panel',
  notification: 'in a notification',
  terminal: 'in the terminal',
  discord: 'elsewhere in Discord',
};

/** What the records say of a message besides its row. */
export interface Writing {
  place?: Place;
  isEdited?: boolean;
}

/** A message that the thread has not seen. One too long for a few posts is attached whole. */
export function renderEcho(opening: Opening, writing: Writing, scene: Scene): Body[] {
  if (opening.kind === 'notice') {
    return [{ content: `-# ${plain(opening.text)}` }];
  }
  const heading = [headline(opening, writing, scene), ...attachmentLines(opening, scene)].join(
    '\n',
  );
  const text = masked(opening.text).trim();
  const [first = '', ...others] = piecesOf(text, LIMITS.content - heading.length - 1);
  const content = first ? `${heading}\n${quoted(first)}` : heading;
  return others.length < MOST_PARTS
    ? [{ content }, ...others.map((piece) => ({ content: quoted(piece) }))]
    : [{ content, files: [{ name: 'message.txt', text }] }];
}

/** Its output stays on the owner's machine, as that of every call does. */
export function renderShell({ command, end }: ShellRow, scene: Scene): Body {
  const lines = [
    `-# ${nameOwner(scene)} ran a command in the panel`,
    clipped(command, (text) => codeBlock(text, 'sh'), COMMAND_ROOM),
    `-# ${describeEnd(end)}`,
  ];
  return { content: lines.join('\n') };
}

function headline(row: MessageRow, { place, isEdited }: Writing, scene: Scene): string {
  const author = nameAuthor(row, scene);
  if (row.isFired) {
    return `-# ${EMOJI.watch} ${author} fired`;
  }
  if (isEdited) {
    return `-# ${author}'s message, as edited`;
  }
  return `-# ${author} ${place ? `wrote ${PLACES[place]}` : 'wrote'}`;
}

function attachmentLines({ attachments }: MessageRow, { folder }: Scene): string[] {
  function describe(attachment: Attachment): string {
    const name = gist(nameAttachment(attachment, folder), ATTACHMENT_LENGTH);
    const isDigest = attachment.kind === 'text' && name.startsWith(EMOJI.imported);
    return isDigest
      ? `-# ${EMOJI.imported} with a digest: ${plain(name.slice(EMOJI.imported.length).trim())}`
      : `-# with ${inlineCode(name)}`;
  }
  return lastLines(attachments, describe, ATTACHMENTS_ROOM, (count) => `-# with ${count} others`);
}

/** Cut between lines or words where it can be. It stops at one more than can be posted. */
function piecesOf(text: string, firstRoom: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest !== '' && pieces.length <= MOST_PARTS) {
    const start = headWithin(rest, pieces.length === 0 ? firstRoom : LIMITS.content, quoted);
    const gap = [start.lastIndexOf('\n'), start.lastIndexOf(' ')].find(
      (index) => index > start.length / 2,
    );
    const piece = start === rest ? rest : start.slice(0, gap);
    pieces.push(piece);
    rest = rest.slice(piece.length).replace(/^\s/, '');
  }
  return pieces;
}

function describeEnd(end: ShellRow['end']): string {
  if (!end) {
    return 'running…';
  }
  const { outcome, exitCode, detail = '' } = end;
  const how = exitCode === undefined ? outcome : `exit code ${exitCode}`;
  const why = detail && `: ${shortLine(detail, DETAIL_ROOM)}`;
  return `${exitCode === 0 ? SIGNS.succeeded : SIGNS.failed} ${how}${why}`;
}
