import '../../styles/question.css';
import { useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { messageOf } from '../../../common/errors';
import { faultIn } from '../../../ledger/folds/question';
import type { QuestionRow } from '../../../ledger/folds/rows';
import type { Values } from '../../../ledger/question';
import { Card } from '../../components/card';
import { Button } from '../../components/controls';
import { ask } from '../../state/host';
import { useKept } from '../use-kept';
import { initialEntry, valueOf } from '../../../ledger/folds/question-entries';
import { FieldView } from './field-view';

/** A question that the agent waits on. It takes the focus only when the user asks to see it. */
export function QuestionForm({ row }: { row: QuestionRow }): ReactNode {
  const { id, scope, message, fields } = row;
  const card = useRef<HTMLElement>(null);
  const [entries, setEntries] = useKept(`${id} entries`, fields.map(initialEntry));
  const [showsFaults, setShowsFaults] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const states = fields.map((field, index) => {
    const entry = entries[index] ?? '';
    const value = valueOf(field, entry);
    return { field, entry, value, fault: faultIn(field, value) };
  });

  function answer(values?: Values): void {
    ask({ type: 'answer', scope, question: id, values }).catch((error: unknown) =>
      setRefusal(messageOf(error)),
    );
  }

  function submit(): void {
    if (states.some(({ fault }) => fault)) {
      // The fault must be in the page by the time a screen reader describes the focused field.
      flushSync(() => setShowsFaults(true));
      card.current?.querySelector<HTMLElement>('.invalid :is(input, textarea)')?.focus();
      return;
    }
    const given = states.flatMap(({ field, value }) =>
      value === undefined ? [] : [[field.name, value] as const],
    );
    answer(Object.fromEntries(given));
  }

  return (
    <Card ref={card} icon="question" tone="attention" title="Question from the agent">
      <p className="question-message">{message}</p>
      {states.map(({ field, entry, fault }, index) => (
        <FieldView
          key={index}
          field={field}
          entry={entry}
          fault={showsFaults ? fault : undefined}
          onChange={(edited) => setEntries(entries.with(index, edited))}
          onSubmit={submit}
        />
      ))}
      {refusal && (
        <p className="fault small" role="alert">
          {refusal}
        </p>
      )}
      <div className="actions">
        <Button isPrimary onClick={submit}>
          Submit
        </Button>
        <Button onClick={() => answer()}>Decline</Button>
      </div>
    </Card>
  );
}
