import type { ReactNode } from 'react';
import { counted } from '../../common/counted';
import { Icon, LinkButton } from '../components/controls';
import { PAGE_ITEMS, type Feed, type FeedState, type Search } from './feed';
import { momentOf } from './words';

interface Props {
  feed: Feed;
  state: FeedState;
  isFiltering: boolean;
}

/** Says how far a search has come. A screen reader hears only where it begins and ends. */
export function Status({ feed, state, isFiltering }: Props): ReactNode {
  const { search, stopped, failure } = state;
  if (failure !== undefined) {
    return (
      <p className="status">
        <Icon name="error" />
        <span className="fault" role="alert">
          {failure}
        </span>
        <LinkButton onClick={() => feed.resume()}>Try Again</LinkButton>
      </p>
    );
  }
  return (
    <p className="status">
      {search && !stopped && <Icon name="loading" />}
      <span role="status">{outcomeOf(state, isFiltering)}</span>
      {search && <span>{progressOf(search)}</span>}
      {search && (
        <LinkButton onClick={() => (stopped ? feed.resume() : feed.stop())}>
          {stopped ? 'Continue' : 'Stop'}
        </LinkButton>
      )}
    </p>
  );
}

function outcomeOf({ stretch, search, stopped }: FeedState, isFiltering: boolean): string {
  if (search) {
    return stopped ? 'Stopped.' : 'Searching.';
  }
  const { items, hasOlder, hasNewer } = stretch;
  if (!isFiltering) {
    return '';
  }
  // Each write makes `hasNewer` true for a moment, which is not worth announcing.
  const isAll = !hasOlder && (!hasNewer || items.length < PAGE_ITEMS);
  return isAll ? `${counted(items.length, 'record')} found.` : 'Scroll for more matches.';
}

function progressOf({ direction, count, time }: Search): string {
  const way = direction === 'older' ? 'back to' : 'up to';
  return `Looked at ${count.toLocaleString('en')} records, ${way} ${momentOf(time)}.`;
}
