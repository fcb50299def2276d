import { useEffect, useMemo, useState } from 'react';
import type { TimelineFilter } from '../../room/timeline/commands';
import { Feed, type Destination, type FeedState } from './feed';
import { read, recordings } from './host';

/** A filter, and where its timeline opens. */
export interface View {
  filter: TimelineFilter;
  at: Destination;
}

/** What the last view showed stays until the next has its first page, so typing does not flicker. */
export function useFeed(room: string, view: View): [Feed, FeedState] {
  const feed = useMemo(() => new Feed((command) => read(room, command), view.filter), [room, view]);
  const [state, setState] = useState(feed.state);

  useEffect(() => {
    const subscriptions = [
      feed.changes.on(() => {
        if (feed.state.opening || feed.state.failure !== undefined) {
          setState(feed.state);
        }
      }),
      recordings.on((recording) => recording.room === room && feed.noteChange(recording.since)),
    ];
    feed.open(view.at);
    return () => {
      feed.close();
      subscriptions.forEach((subscription) => subscription.dispose());
    };
  }, [feed, room, view]);

  return [feed, state];
}
