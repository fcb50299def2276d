import type { AriaAttributes, ReactNode } from 'react';
import { patternFor } from '../../common/sought';
import type { Mark, ToldRecord } from '../../room/timeline/views';

interface Props extends AriaAttributes {
  record: Pick<ToldRecord, 'name' | 'deed' | 'quote'>;
  marks: Mark[];
  /** The text to highlight. */
  sought?: string;
}

/** Who did or said what, after what has become of that. */
export function Sentence({ record, marks, sought = '', ...aria }: Props): ReactNode {
  const { name, deed, quote } = record;
  return (
    <span className="sentence" {...aria}>
      {marks.map((mark) => (
        <Badge key={mark.name} mark={mark} />
      ))}
      <b>{name}</b> {deed && <span className="deed">{highlighted(deed, sought)} </span>}
      {quote && <q>{highlighted(quote, sought)}</q>}
    </span>
  );
}

export function Badge({ mark: { name, detail, reason } }: { mark: Mark }): ReactNode {
  return (
    <span className="badge" data-mark={name} title={reason}>
      {detail ? `${name}: ${detail}` : name}
    </span>
  );
}

function highlighted(text: string, sought: string): ReactNode {
  if (sought === '') {
    return text;
  }
  const { source, flags } = patternFor(sought);
  return text
    .split(new RegExp(`(${source})`, flags))
    .map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
}
