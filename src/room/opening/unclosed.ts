import { SETTLING_VERBS } from '../../ledger/folds/approval';
import { QUESTION_CLOSERS } from '../../ledger/folds/question';
import { SHELL_CLOSERS } from '../../ledger/folds/shell';
import { TURN_CLOSERS, TURN_OPENERS } from '../../ledger/folds/turn';
import type { Ledger } from '../../ledger/ledger';
import { readEntries } from '../../ledger/reader';
import type { Entry } from '../../ledger/record';
import type { Verb } from '../../ledger/verbs';

interface OpenThing {
  verbs: Verb[];
  unless: Verb[];
}

/** Those that `RoomState` keeps. */
export const OPEN_THINGS: OpenThing[] = [
  { verbs: TURN_OPENERS, unless: TURN_CLOSERS },
  { verbs: ['tool.asked'], unless: SETTLING_VERBS },
  { verbs: ['question.asked'], unless: QUESTION_CLOSERS },
  { verbs: ['shell.started'], unless: SHELL_CLOSERS },
  { verbs: ['mail.sent'], unless: ['mail.delivered'] },
  { verbs: ['inbox.noted'], unless: ['inbox.delivered'] },
  { verbs: ['pull.noted'], unless: ['pull.removed'] },
];
const CONFLICTS: OpenThing = { verbs: ['conflict.raised'], unless: ['conflict.closed'] };
const WATCHES: OpenThing = { verbs: ['watch.armed'], unless: ['watch.closed'] };

export const OPENING_VERBS = [...OPEN_THINGS, CONFLICTS, WATCHES].flatMap(({ verbs }) => verbs);

/** The artifacts of what this home has begun and not ended. */
export type Unclosed = Record<'things' | 'conflicts' | 'watches', string[]>;

/** What is closed stays so. With `known`, it therefore looks only at those and at the `arrivals`. */
export async function readUnclosed(
  { store, home }: Ledger,
  known: Unclosed | undefined,
  arrivals: Entry[],
): Promise<Unclosed> {
  async function read(kinds: OpenThing[], earlier: string[] | undefined): Promise<string[]> {
    const found = kinds.map(async (kind) => {
      const opened = arrivals.filter(({ verb }) => kind.verbs.includes(verb as Verb));
      const artifacts = earlier && [...earlier, ...opened.map(artifactOf)];
      return artifacts?.length === 0 ? [] : readEntries(store, { ...kind, home, artifacts });
    });
    return [...new Set((await Promise.all(found)).flat().map(artifactOf))];
  }

  const [things, conflicts, watches] = await Promise.all([
    read(OPEN_THINGS, known?.things),
    read([CONFLICTS], known?.conflicts),
    read([WATCHES], known?.watches),
  ]);
  return { things, conflicts, watches };
}

function artifactOf({ target }: Entry): string {
  return target.artifact;
}
