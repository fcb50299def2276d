import type { ReactNode } from 'react';
import { compare } from '../../ledger/folds/order';
import type { Attribution, EndingRow, Row } from '../../ledger/folds/rows';
import { LinkButton } from '../components/controls';
import { describeTime } from '../shared/time-words';
import { ask } from '../state/host';
import { useMember } from '../state/member';
import { attempt, focusStore } from '../state/panel';
import { describeAnswers, describeOpening } from './attribution-words';
import { CopyButton } from './copy-button';
import { TurnActions } from './row-actions';

interface Props {
  row: EndingRow;
  attribution: Attribution;
  scope: string;
  isWordless: boolean;
}

/** Where a reply came from, with links back to its message and its calls. */
export function AttributionLine({ row, attribution, scope, isWordless }: Props): ReactNode {
  const member = useMember();
  const { opening, time, toolCount, answers } = attribution;

  function show(id: string): void {
    focusStore.set({ kind: 'row', id, position: opening.position });
  }

  /** From the ledger, since a long turn may start before the rows that the page holds. */
  async function rowsOfTurn(): Promise<Row[]> {
    const span = { before: row.position, backTo: opening.position };
    const { rows } = await ask({ type: 'earlierRows', scope, ...span });
    return rows.filter(({ position }) => compare(position, opening.position) >= 0);
  }

  async function showFirstCall(): Promise<void> {
    const call = (await rowsOfTurn()).find(({ kind }) => kind === 'tool');
    show((call ?? opening).id);
  }

  async function replyText(): Promise<string> {
    const parts = (await rowsOfTurn()).flatMap((each) => (each.kind === 'reply' ? each.text : []));
    if (parts.length === 0) {
      throw new Error('The agent wrote no text in this turn.');
    }
    return parts.join('\n\n');
  }

  return (
    <div className="attribution muted small" role="group" aria-label="Attribution">
      <p className="grow">
        For{' '}
        <LinkButton onClick={() => show(opening.id)}>
          {describeOpening(attribution, member)}
        </LinkButton>
        {' · '}
        <time dateTime={new Date(time).toISOString()}>{describeTime(time)}</time>
        {' · '}
        {toolCount === 0 ? (
          <span className="unbroken">no tools</span>
        ) : (
          <LinkButton onClick={() => attempt(showFirstCall())}>
            {toolCount} {toolCount === 1 ? 'tool' : 'tools'}
          </LinkButton>
        )}
        {describeAnswers(answers, member).map(({ text, call }) => (
          <span key={text}>
            {' · '}
            <LinkButton onClick={() => show(call)}>{text}</LinkButton>
          </span>
        ))}
      </p>
      <TurnActions row={row} />
      {!isWordless && <CopyButton label="Copy reply" getText={replyText} />}
    </div>
  );
}
