import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { patternFor } from '../../common/sought';
import { IconButton, LinkButton } from '../components/controls';
import { isComposing } from '../components/keys';
import { currentScope } from '../rows/current-scope';
import { request, transcriptStore } from '../state/panel';
import { useStore } from '../state/store';
import '../styles/find.css';
import type { Finder, FindState, Found } from './finder';
import { highlight } from './highlights';

const IS_MAC = navigator.userAgent.includes('Macintosh');

export function FindBar({ finder }: { finder: Finder }): ReactNode {
  const state = useStore(finder.state);

  useEffect(() => {
    const onKeyDown = (event: globalThis.KeyboardEvent): void => {
      if (isFindKey(event)) {
        event.preventDefault();
        // The editor hears keys at the window, and would open Find in a file as well.
        event.stopPropagation();
        finder.open();
      }
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [finder]);

  return state.isOpen && <OpenFindBar finder={finder} state={state} />;
}

function OpenFindBar({ finder, state }: { finder: Finder; state: FindState }): ReactNode {
  const { text, found, spot, openings } = state;
  const input = useRef<HTMLInputElement>(null);
  const lastRow = useStore(transcriptStore)?.rows.at(-1);
  const sought = found?.text.trim() ? found.text : undefined;
  const hasNone = !found?.matches.length;

  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [openings]);
  useEffect(() => finder.refresh(), [finder, lastRow]);
  useEffect(() => () => finder.cancel(), [finder]);
  useEffect(
    () => (sought ? highlight(document.body, patternFor(sought), spot) : undefined),
    [sought, spot],
  );

  function close(): void {
    if (!finder.close()) {
      document.querySelector<HTMLElement>('.scroller')?.focus();
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) {
      return;
    }
    if (event.key === 'Escape') {
      event.stopPropagation();
      close();
    } else if (event.key === 'Enter' && event.target === input.current) {
      finder.step(event.shiftKey ? -1 : 1);
    }
  }

  return (
    <div className="find" role="search" onKeyDown={onKeyDown}>
      <input
        ref={input}
        type="text"
        aria-label="Find in conversation"
        placeholder="Find"
        spellCheck={false}
        value={text}
        onChange={(event) => finder.type(event.target.value)}
      />
      <span className={hasNone ? 'find-count none' : 'find-count'} aria-live="polite" aria-atomic>
        {found && sought && countOf(found)}
      </span>
      <IconButton
        icon="arrow-up"
        label="Older match (Enter)"
        isDisabled={hasNone}
        onClick={() => finder.step(1)}
      />
      <IconButton
        icon="arrow-down"
        label="Newer match (Shift+Enter)"
        isDisabled={hasNone}
        onClick={() => finder.step(-1)}
      />
      <IconButton icon="close" label="Close Find (Escape)" onClick={close} />
      {found && <LeftOut found={found} />}
    </div>
  );
}

/** For a match in the middle of an output, which its row does not have. */
function LeftOut({ found: { text, matches, index } }: { found: Found }): ReactNode {
  const match = matches[index];
  if (match?.inWholeOutput === undefined) {
    return null;
  }
  const sought = { text, ordinal: match.inWholeOutput };
  const open = (): void =>
    request({ type: 'openOutput', scope: currentScope(), call: match.id, sought });
  return (
    <p className="find-left-out small" role="status">
      It is in the middle of a long output. <LinkButton onClick={open}>Open it there</LinkButton>
    </p>
  );
}

function countOf({ matches, index, hasMore }: Found): string {
  return matches.length === 0
    ? 'No results'
    : `${index + 1} of ${matches.length}${hasMore ? '+' : ''}`;
}

/** On a Mac, Ctrl+F moves the caret. On a layout without Latin letters, the key's place counts. */
function isFindKey(event: globalThis.KeyboardEvent): boolean {
  const { key, code, metaKey, ctrlKey, shiftKey, altKey } = event;
  const isF = /^[ -~]$/.test(key) ? key.toLowerCase() === 'f' : code === 'KeyF';
  return isF && (IS_MAC ? metaKey && !ctrlKey : ctrlKey && !metaKey) && !shiftKey && !altKey;
}
