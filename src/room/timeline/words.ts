import type { Entry, Interaction } from '../../ledger/record';
import type { Narrator } from '../story/narrator';
import type { ToldRecord } from './views';

type Words = Pick<ToldRecord, 'deed' | 'quote'>;

const QUOTE_MARK = '> ';
const LONGEST_EXCERPT = 320;
/** How many characters come before a match. */
const LEAD = 30;

const SPEECH = {
  'turn.said': '',
  'turn.thought': 'thinks',
  'turn.quoted': 'reports as the user’s words',
};

/** A record's sentence in two parts. Unlike a line of the story, they hold the whole of a thought and of an output. */
export async function wordsOf(
  narrator: Narrator,
  entry: Entry,
  record: Interaction | undefined,
): Promise<Words> {
  switch (record?.verb) {
    case 'turn.said':
    case 'turn.thought':
    case 'turn.quoted': {
      if (record.patch.offset > 0) {
        return { deed: 'goes on', quote: record.patch.text };
      }
      const whole = await narrator.wholeOf(entry);
      const quote = whole && 'text' in whole ? whole.text : record.patch.text;
      return { deed: SPEECH[record.verb], quote };
    }
    case 'tool.executed':
      return { deed: await narrator.tell(entry), quote: record.patch.output };
    case 'tool.requested':
    case 'shell.started':
      // A line of a command may start as a quote does.
      return { deed: await narrator.tell(entry), quote: '' };
    default:
      return splitSentence(await narrator.tell(entry));
  }
}

function splitSentence(sentence: string): Words {
  const lines = sentence.split('\n');
  const isQuoted = (line: string): boolean => line.startsWith(QUOTE_MARK);
  return {
    deed: lines.filter((line) => !isQuoted(line)).join('\n'),
    quote: lines
      .filter(isQuoted)
      .map((line) => line.slice(QUOTE_MARK.length))
      .join('\n'),
  };
}

/** The start of each text, or the part around the first match if the start would hide that. */
export function cutShort<Told extends Words>(told: Told, pattern?: RegExp): Told {
  return { ...told, deed: excerpt(told.deed, pattern), quote: excerpt(told.quote, pattern) };
}

function excerpt(whole: string, pattern: RegExp | undefined): string {
  const text = pattern ? whole.normalize() : whole;
  const match = pattern ? text.search(pattern) : -1;
  const start = match > 2 * LEAD ? match - LEAD : 0;
  const end = start + LONGEST_EXCERPT;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}
