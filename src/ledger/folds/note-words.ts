import { startOf } from '../../common/start-of';
import { isLocalOwner, type NoteAuthor, type StaleFlag, type Staleness } from '../knowledge/note';
import type { Clash, Loss } from '../knowledge/rivals';

const EXCERPT_LENGTH = 120;

/** The start of a note, on one line. */
export function excerptOf(body: string): string {
  return startOf(body, EXCERPT_LENGTH);
}

/** To the owner, inside a sentence. */
export function nameAuthor(author: NoteAuthor): string {
  const { name, member, ownsHome } = author;
  if (member !== undefined) {
    return ownsHome ? member : `${member}’s agent ${name}`;
  }
  return isLocalOwner(author) ? 'you' : name;
}

/** It quotes no note, so that a surface can put those last. */
export function describeClash({ key, notes }: Clash): string {
  return `${notes.length} notes under “${key}” are in conflict, and agents get all of them until you choose.`;
}

export function describeLoss({ note, winner }: Loss): string {
  const whose = isLocalOwner(note.author) ? 'Your' : `${note.author.name}’s`;
  return `${whose} note under “${note.key}” was overridden by ${nameAuthor(winner.author)}, and reaches no agent.`;
}

/** The flag as one line of plain text. Each surface has its own way to write a time. */
export function describeFlag(flag: StaleFlag, when: string): string {
  return `${introduceFlag(flag)} ${flag.source}${concludeFlag(flag, when)}`;
}

/** What goes before the id of the source. */
export function introduceFlag({ source, through }: StaleFlag): string {
  return through.includes(source)
    ? 'This reply rests on'
    : `This reply rests on ${through.length > 1 ? 'notes' : 'a note'} derived from`;
}

/** What follows the id of the source. */
export function concludeFlag(flag: StaleFlag, when: string): string {
  const quote = flag.excerpt === undefined ? '' : ` (“${flag.excerpt}”)`;
  return `${quote}, which ${describeInvalidation(flag, when)}`;
}

/** Such as "you invalidated at 14:55: It was made up." */
export function describeInvalidation({ by, reason }: Staleness, when: string): string {
  const why = reason === undefined ? '.' : `: ${reason.replace(/\s+/g, ' ')}`;
  return `${nameAuthor(by)} invalidated at ${when}${why}`;
}
