import { useMemo, type ReactNode } from 'react';
import { LinkButton } from '../components/controls';
import { clip, plainOutput } from '../shared/terminal-text';
import { chooseForRow, useRowChoice } from '../state/disclosure';
import { request } from '../state/panel';
import { currentScope } from './current-scope';

interface Props {
  /** The id of its row. */
  id: string;
  output: string;
  /** Which part shows while it is clipped. */
  keep: 'start' | 'end';
}

/** What a call or a command printed. It is clipped and not scrolled, so it never traps the wheel. */
export function Output({ id, output, keep }: Props): ReactNode {
  const { isUnclipped = false } = useRowChoice(id);
  const text = useMemo(() => plainOutput(output), [output]);
  if (text === '') {
    return null;
  }
  const clipped = clip(text, keep);
  const lineCount = text.split('\n').length;
  const showAll = lineCount > 1 ? `Show all ${lineCount.toLocaleString()} lines` : 'Show all';
  const toggle = clipped !== text && (
    <LinkButton
      isExpanded={isUnclipped}
      onClick={() => chooseForRow(id, { isUnclipped: !isUnclipped })}
    >
      {isUnclipped ? 'Show less' : showAll}
    </LinkButton>
  );
  return (
    <div className="printed">
      {keep === 'end' && toggle}
      <pre>{isUnclipped ? text : clipped}</pre>
      {keep === 'start' && toggle}
    </div>
  );
}

/** For an output of which the row has only both ends. */
export function WholeOutputLink({ call }: { call: string }): ReactNode {
  const open = (): void => request({ type: 'openOutput', scope: currentScope(), call });
  return (
    <p className="small">
      <LinkButton onClick={open}>Open the whole output</LinkButton>
    </p>
  );
}
