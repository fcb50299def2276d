import { Fragment, useState, type ReactNode } from 'react';
import { LINE_BREAK_MARK, visiblePieces } from '../shared/visible-text';
import { LinkButton } from './controls';

const STEP = 4000;

/** Text that the user judges a call by: in its true order, with nothing hidden or cut unsaid. */
export function ExactText({ text }: { text: string }): ReactNode {
  const [limit, setLimit] = useState(STEP);
  const pieces = visiblePieces(text.slice(0, limit));
  return (
    <span className="exact">
      {pieces.map((piece, index) => {
        // A run of line breaks makes one, so that it cannot push the start out of sight.
        const endsLine =
          piece.text === LINE_BREAK_MARK && pieces[index + 1]?.text !== LINE_BREAK_MARK;
        return piece.isMark ? (
          <Fragment key={index}>
            <span className="mark">{piece.text}</span>
            {endsLine && <br />}
          </Fragment>
        ) : (
          piece.text
        );
      })}
      {text.length > limit && (
        <LinkButton onClick={() => setLimit(limit * 4)}>
          … {(text.length - limit).toLocaleString()} more characters
        </LinkButton>
      )}
    </span>
  );
}
