import type { ReactNode } from 'react';
import { LinkButton } from '../components/controls';
import { ExactText } from '../components/exact-text';
import { splitLines, withSpacedIndent } from './code-lines';

const FIRST_LINES = 8;

interface Props {
  caption: ReactNode;
  text: string;
  /** What to say of a text that has no lines. */
  ifEmpty: string;
  isUnclipped: boolean;
  onUnclip: () => void;
}

/** Some lines of a file, exactly as someone wrote them. */
export function Passage({ caption, text, ifEmpty, isUnclipped, onUnclip }: Props): ReactNode {
  const lines = splitLines(text);
  const shown = isUnclipped ? lines : lines.slice(0, FIRST_LINES);
  const rest = lines.length - shown.length;
  return (
    <figure className="diff passage">
      <figcaption>{caption}</figcaption>
      {lines.length === 0 && <p className="no-lines">{ifEmpty}</p>}
      {shown.map((line, index) => (
        <div key={index} className="diff-line">
          <ExactText text={withSpacedIndent(line)} />
        </div>
      ))}
      {rest > 0 && (
        <LinkButton onClick={onUnclip}>
          {rest.toLocaleString()} more {rest === 1 ? 'line' : 'lines'}
        </LinkButton>
      )}
    </figure>
  );
}
