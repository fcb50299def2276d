import { useState, type FocusEvent, type ReactNode } from 'react';
import { PartBoundary } from '../components/boundary';
import { Button, Icon } from '../components/controls';
import { Placeholder } from '../components/placeholder';
import type { Card } from '../protocol/dashboard';
import { useStore } from '../state/store';
import { AgentCard } from './agent-card';
import { inPlacesOf, isSort, PRESENCE_WORDS, sorted, SORTS, tally, type Sort } from './arrange';
import { boardStore, keep, post, recall } from './host';

export function Dashboard(): ReactNode {
  const board = useStore(boardStore);
  const [chosen, setChosen] = useState(() => recall('sort'));
  const sort = isSort(chosen) ? chosen : 'status';

  function choose(value: string): void {
    setChosen(value);
    keep('sort', value);
  }

  if (!board) {
    return null;
  }
  if (!board.hasFolder) {
    return (
      <Placeholder icon="folder" title="No folder is open">
        <p>Agents work in a folder.</p>
        <Button isPrimary onClick={() => post({ type: 'openFolder' })}>
          Open Folder
        </Button>
      </Placeholder>
    );
  }
  return (
    <main>
      <header className="heading">
        <h1>Agents</h1>
        <Summary cards={board.cards} />
        <label className="sort">
          <span className="muted">Sort by</span>
          <select value={sort} onChange={(event) => choose(event.target.value)}>
            {Object.entries(SORTS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
      </header>
      {board.troubles.map((trouble) => (
        <p key={trouble} className="line failure" role="alert">
          <Icon name="error" />
          {trouble}
        </p>
      ))}
      <Grid cards={board.cards} sort={sort} />
    </main>
  );
}

function Summary({ cards }: { cards: Card[] }): ReactNode {
  return (
    <p className="summary" role="status">
      {cards.length === 0 && <span className="muted">None yet</span>}
      {tally(cards).map(({ presence, count }) => (
        <span key={presence} className={`presence ${presence}`}>
          <span className="dot" />
          {count} {presence === 'error' ? 'in error' : PRESENCE_WORDS[presence].toLowerCase()}{' '}
        </span>
      ))}
    </p>
  );
}

/** While the keyboard is on a card, all of them stay in their places. */
function Grid({ cards, sort }: { cards: Card[]; sort: Sort }): ReactNode {
  const [places, setPlaces] = useState<Card[]>();
  const shown = places ? inPlacesOf(places, sorted(cards, sort)) : sorted(cards, sort);

  function onBlur({ currentTarget, relatedTarget }: FocusEvent): void {
    if (!currentTarget.contains(relatedTarget)) {
      setPlaces(undefined);
    }
  }

  return (
    <div className="grid" onFocus={() => setPlaces(shown)} onBlur={onBlur}>
      {shown.map((card) => (
        <PartBoundary key={card.key} name="agent" subject={card}>
          <AgentCard card={card} />
        </PartBoundary>
      ))}
      <button type="button" className="add-agent" onClick={() => post({ type: 'addAgent' })}>
        <Icon name="add" />
        Add Agent
      </button>
    </div>
  );
}
