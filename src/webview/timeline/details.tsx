import { useState, type ReactNode } from 'react';
import type { Position } from '../../ledger/folds/order';
import type { Participant, RecordAnswer } from '../../room/timeline/views';
import { IconButton } from '../components/controls';
import { Actions } from './actions';
import { tintOf } from './lanes';
import { classes } from './markup';
import { Badge, Sentence } from './sentence';
import { focus } from './sight';
import { useAnswer } from './use-answer';
import { clockOf, isVoid, momentOf } from './words';

interface Props {
  room: string;
  record: Position;
  participants: Participant[];
  onSelect: (record: Position) => void;
  /** Absent if the list has the record. */
  onReveal: (() => void) | undefined;
  onClose: () => void;
}

export const DETAILS_ID = 'details';

/** Answers "why?" for one record. */
export function Details(props: Props): ReactNode {
  const { room, record, participants, onSelect, onReveal, onClose } = props;
  const { result, failure } = useAnswer(room, record.hash);
  /** The records from which the reader has followed a cause, and the one that this has led to. */
  const [trail, setTrail] = useState<Position[]>([]);
  const earlier = trail.at(-1)?.hash === record.hash ? trail.slice(0, -1) : [];

  function walk(path: Position[]): void {
    setTrail(path);
    onSelect(path.at(-1) ?? record);
    // The button that has the keyboard is about to go.
    focus(DETAILS_ID);
  }

  return (
    <section id={DETAILS_ID} className="details" aria-label="Details" tabIndex={-1}>
      <header>
        {earlier.length > 0 && (
          <IconButton icon="arrow-left" label="Back" onClick={() => walk(earlier)} />
        )}
        <h2 className="grow">{result?.record.verb}</h2>
        <IconButton icon="close" label="Close Details" onClick={onClose} />
      </header>
      {failure !== undefined && (
        <p className="fault" role="alert">
          {failure}
        </p>
      )}
      {result && (
        <div key={result.record.hash} className="answer">
          <Summary answer={result} />
          <Actions room={room} answer={result} onReveal={onReveal} />
          <h3>Why?</h3>
          <Chain
            answer={result}
            participants={participants}
            onSelect={(step) => walk([...earlier, record, step])}
          />
          <details>
            <summary>Raw record</summary>
            <pre>{result.raw}</pre>
          </details>
        </div>
      )}
    </section>
  );
}

function Summary({ answer: { record } }: { answer: RecordAnswer }): ReactNode {
  return (
    <>
      <p className={`whole ${record.kind}`} tabIndex={0}>
        <Sentence record={record} marks={[]} />
      </p>
      <p className="quiet">
        {momentOf(record.time)}
        {record.conversation && ` · ${record.conversation.title}`}
      </p>
      {record.marks.map((mark) => (
        <p key={mark.name}>
          <Badge mark={mark} />
          {mark.reason}
        </p>
      ))}
    </>
  );
}

type ChainProps = Pick<Props, 'participants' | 'onSelect'> & { answer: RecordAnswer };

function Chain({ answer, participants, onSelect }: ChainProps): ReactNode {
  const { chain, hasOlder, missing } = answer;
  return (
    <>
      {chain.length === 0 && missing.length === 0 && (
        <p className="quiet">No other record is the reason for it: a chain begins here.</p>
      )}
      {chain.length > 0 && (
        <ol className="chain" aria-label="Causes, newest first">
          {chain.map((step) => (
            <li
              key={step.hash}
              className={classes(
                tintOf(step.actor, participants),
                step.isBookkeeping && 'minor',
                isVoid(step.marks) && 'void',
              )}
            >
              <button type="button" onClick={() => onSelect(step)}>
                <Sentence record={step} marks={step.marks} />
                <time>{clockOf(step.time)}</time>
              </button>
            </li>
          ))}
        </ol>
      )}
      {hasOlder && <p className="quiet">Choose the last step for the older ones.</p>}
      {missing.length > 0 && (
        <p className="fault">The chain is broken: the ledger lacks {missing.join(', ')}.</p>
      )}
    </>
  );
}
