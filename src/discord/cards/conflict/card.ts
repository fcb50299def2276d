import { ButtonStyle } from 'discord-api-types/v10';
import type { DraftView } from '../../../room/files/views';
import type { ConflictView } from '../../../room/views';
import type { Body } from '../../delivery/contract';
import { EMOJI, SIGNS, type Glyph } from '../../glyphs';
import { fitted, inlineCode } from '../../text/escape';
import { masked } from '../../text/mask';
import type { Action } from '../action';
import { button, form, labelled, MOST_BUTTONS, prefillOf, rowsOf, textInput } from '../components';
import type { Form } from '../kind';
import { fileLines, inLine, layOut } from '../layout';

export const OWN_TEXT = 'text';
const LONGEST_PATH = 200;
const GLYPHS: Partial<Record<string, Glyph>> = { A: 'takeA', B: 'takeB' };

export type Drafts = Omit<ConflictView, 'file'>;
type Place = Pick<ConflictView, 'path' | 'line'>;
type CardName = Pick<Action, 'kind' | 'id'>;

/** `ended`: no choice between these very drafts is on record. */
export type Resolution =
  { type: 'taken'; letter: string; writer?: string } | { type: 'written' } | { type: 'ended' };

/** `card` stays the same when the drafts change. The texts of the drafts are to be whole. */
export function conflictCard(card: string, conflict: ConflictView, ownerId: string): Body {
  const title = `${conflict.drafts.length} drafts arrived together`;
  return choiceCard({ kind: 'conflict', id: card }, conflict, { title, ownerId });
}

/** Puts the drafts to the owner, with a button for each. */
export function choiceCard(
  card: CardName,
  conflict: Drafts,
  { title, ownerId }: { title: string; ownerId: string },
): Body {
  const { id, drafts, canWrite } = conflict;
  const offered = drafts.slice(0, MOST_BUTTONS - 1);
  const advice = canWrite ? 'Take one, or write the merge.' : 'Take one.';
  const sheet = draftsSheet(conflict, {
    title,
    advice: `<@${ownerId}> ${advice}`,
    foot: offered.length < drafts.length ? ['The last drafts can be taken in the editor.'] : [],
  });
  const takes = offered.map(({ letter }) =>
    button(action(card, 'take', id, letter), `Take ${letter}`, {
      glyph: GLYPHS[letter],
      style: ButtonStyle.Primary,
    }),
  );
  const write = button(action(card, 'write', id), 'Write my own', { glyph: 'write' });
  return { ...sheet, components: rowsOf(canWrite ? [...takes, write] : takes), pingsOwner: true };
}

/** The words are Markdown. */
export function draftsSheet(
  conflict: Drafts,
  { title, advice, foot = [] }: { title: string; advice: string; foot?: string[] },
): Body {
  return layOut({
    head: [`${EMOJI.conflict} **${title}** at ${placeOf(conflict)}`, advice],
    passages: conflict.drafts.map((draft) => fileLines(captionOf(draft), draft.text)),
    foot: [...foot, '-# Letters go by hash, not by who came first.'],
    fileName: 'drafts.txt',
  });
}

export function resolvedCard(place: Place, resolution: Resolution): Body {
  const title = `${EMOJI.conflict} **Drafts arrived together** at ${placeOf(place)}`;
  return { content: `${title}\n${describeResolution(resolution)}` };
}

/** As Markdown. */
export function describeResolution(resolution: Resolution): string {
  switch (resolution.type) {
    case 'taken': {
      const by = resolution.writer === undefined ? '' : `, by ${inLine(resolution.writer)}`;
      return `${SIGNS.succeeded} Resolved: you took draft ${resolution.letter}${by}. The ledger keeps every draft.`;
    }
    case 'written':
      return `${SIGNS.succeeded} Resolved with your own text. The ledger keeps every draft.`;
    case 'ended':
      return `${SIGNS.succeeded} They are no longer in conflict.`;
  }
}

/** Whether the owner has copied a masked secret from the card into their own text. */
export function hasMaskOf(draft: string, text: string): boolean {
  const own = new Set(draft);
  const signs = new Set(masked(draft).match(/[^\w\s]/gu));
  return [...signs].some((sign) => !own.has(sign) && text.includes(sign));
}

/** It starts from the draft that the file holds, or else from another that an input can hold. */
export function ownTextForm(card: CardName, { id, drafts }: Drafts): Form {
  const [start] = drafts
    .toSorted((a, b) => Number(b.isShown) - Number(a.isShown))
    .flatMap(({ letter, text, isText }) => {
      // The room gives the lines the file's own endings again.
      const value = isText ? prefillOf(text)?.replaceAll('\r\n', '\n') : undefined;
      return value === undefined ? [] : { letter, value };
    });
  const description = start
    ? `It replaces every draft. This is draft ${start.letter}, to start from.`
    : 'It replaces every draft. None can be filled in here: too long, empty or with a secret.';
  // Required, so that a slip of the thumb deletes no lines.
  const input = textInput(OWN_TEXT, { required: true, value: start?.value });
  return form(action(card, 'resolve', id), 'Write my own', [
    labelled('Your text', description, input),
  ]);
}

/** The first detail is the id of the conflict, so that nobody chooses between drafts unseen. */
function action(
  { kind, id }: CardName,
  verb: 'take' | 'write' | 'resolve',
  ...details: string[]
): Action {
  return { kind, id, verb, details };
}

export function placeOf({ path, line }: Place): string {
  return fitted(`${path}:${line}`, LONGEST_PATH, inlineCode);
}

function captionOf({ letter, writers, isShown }: DraftView): string {
  const names = writers.map(({ name }) => name).join(', ');
  return `${letter} · ${names}${isShown ? ' (in the file for now)' : ''}`;
}
