import type { Draft, Override, SharedConflict, Verdict } from '../../room/offers/views';
import { authorsOf } from '../../room/offers/wording';
import { DELETES_THE_LINES } from '../../webview/shared/conflict-words';
import { visibleText } from '../../webview/shared/visible-text';

/** A line of a card. The headings of a conflict and of its drafts say what they head. */
export interface CardLine {
  text: string;
  conflict?: SharedConflict;
  letter?: string;
}

const BLANK: CardLine = { text: '' };

const OUTCOMES: Record<Override['outcome'], { heading: string; loser: string }> = {
  overridden: { heading: 'Settled by rank', loser: 'Overridden' },
  declined: { heading: 'Settled by an owner’s ruling', loser: 'Declined' },
};

/** From the verdict alone, so that it reads the same on every machine. */
export function cardOf({ path, conflicts, overrides }: Verdict): CardLine[] {
  const name = visibleText(path);
  const sections = [
    ...conflicts.map((conflict) => conflictSection(name, conflict)),
    ...overrides.map((override) => overrideSection(name, override)),
  ];
  return sections.length > 0
    ? sections.flatMap((section) => [...section, BLANK])
    : [{ text: `No members’ drafts are at odds in ${name}.` }];
}

function conflictSection(name: string, conflict: SharedConflict): CardLine[] {
  const { drafts } = conflict;
  return [
    { text: `Conflict in ${name}: ${drafts.length} drafts of the same lines`, conflict },
    { text: 'No rank decides between them. What an owner chooses is offered to every member.' },
    ...drafts.flatMap((draft) =>
      draftLines(draft.letter, draft, { conflict, letter: draft.letter }),
    ),
  ];
}

function overrideSection(name: string, { outcome, loser, winners }: Override): CardLine[] {
  const words = OUTCOMES[outcome];
  return [
    { text: `${words.heading} in ${name}` },
    ...winners.flatMap((winner) => draftLines('Stands', winner)),
    ...draftLines(words.loser, loser),
  ];
}

/** Each line of a draft has a bar before it, so that none can pose as a heading. */
function draftLines(label: string, draft: Draft, heads: Partial<CardLine> = {}): CardLine[] {
  const heading = `── ${label}: ${authorsOf(draft)}, line ${draft.places[0]?.line ?? 1} ──`;
  const lines = draft.text.replace(/\n$/, '').split('\n');
  const quoted = lines.map((line) => `│ ${line.split('\t').map(visibleText).join('\t')}`);
  const body = draft.text === '' ? [`(${DELETES_THE_LINES})`] : quoted;
  return [BLANK, { ...heads, text: visibleText(heading) }, ...body.map((text) => ({ text }))];
}
