import { Component, createRef, type HTMLAttributes, type ReactNode } from 'react';
import { compare } from '../../ledger/folds/order';
import type { Destination, Feed, FeedState } from './feed';
import { bringIntoSight, firstInSight } from './sight';

interface Props {
  feed: Feed;
  state: FeedState;
  /** Whether the view is at the newest record, and moves on with the next. */
  onFollow: (isFollowing: boolean) => void;
  attributes: HTMLAttributes<HTMLDivElement>;
  children: ReactNode;
}

/** A row in sight, and its distance from the top of the window. */
type Anchor = { id: string; top: number } | null;

/** More is read when the view comes this close to an end. */
const NEAR_PX = 400;
const SLACK_PX = 4;

/**
 * Keeps the reader's place while rows come and go at both ends, and asks for more near either.
 * A class, because only that can measure the page just before it changes.
 */
export class Scroller extends Component<Props> {
  readonly #element = createRef<HTMLDivElement>();
  readonly #sizes = new ResizeObserver(() => this.#settle());
  #isFollowing = false;

  override componentDidMount(): void {
    if (this.#element.current) {
      this.#sizes.observe(this.#element.current);
    }
    this.#goTo(this.props.state.opening?.at);
    this.#settle();
  }

  override getSnapshotBeforeUpdate(before: Props): Anchor {
    // The reader may have scrolled since the last event.
    this.#noteScrolling(before.state);
    const row = this.#element.current && firstInSight(this.#element.current);
    return row ? { id: row.id, top: row.getBoundingClientRect().top } : null;
  }

  override componentDidUpdate(before: Props, _: unknown, anchor: Anchor): void {
    const { opening } = this.props.state;
    const row = anchor && document.getElementById(anchor.id);
    if (opening !== before.state.opening) {
      this.#goTo(opening?.at);
    } else if (row) {
      this.#element.current?.scrollBy(0, row.getBoundingClientRect().top - anchor.top);
    }
    this.#settle();
  }

  override componentWillUnmount(): void {
    this.#sizes.disconnect();
  }

  override render(): ReactNode {
    const { state, attributes, children } = this.props;
    const onScroll = (): void => {
      this.#noteScrolling(state);
      this.#askForMore();
    };
    return (
      <div ref={this.#element} className="scroller" onScroll={onScroll} {...attributes}>
        {children}
      </div>
    );
  }

  #goTo(at: Destination | undefined): void {
    this.#follow(at === 'end');
    if (at === 'start') {
      this.#element.current?.scrollTo(0, 0);
    } else if (typeof at === 'object') {
      const { items } = this.props.state.stretch;
      const item = items.find((each) => compare(each, at) >= 0) ?? items.at(-1);
      bringIntoSight(item?.hash, 'centre');
    }
  }

  /** The end of what is loaded need not be the end of the ledger. */
  #noteScrolling({ stretch }: FeedState): void {
    const isAtBottom = this.#below() <= SLACK_PX;
    this.#follow(isAtBottom && (this.#isFollowing || !stretch.hasNewer));
  }

  #follow(isFollowing: boolean): void {
    if (isFollowing !== this.#isFollowing) {
      this.#isFollowing = isFollowing;
      this.props.onFollow(isFollowing);
    }
  }

  #settle(): void {
    const element = this.#element.current;
    if (element && this.#isFollowing) {
      element.scrollTop = element.scrollHeight;
    }
    this.#askForMore();
  }

  #askForMore(): void {
    const { feed, state } = this.props;
    const element = this.#element.current;
    // What is on show may be of the last feed, or a step behind. A hidden page has no size.
    if (state !== feed.state || !element?.clientHeight) {
      return;
    }
    const wantsNewer = state.stretch.hasNewer && this.#below() < NEAR_PX;
    const wantsOlder = state.stretch.hasOlder && element.scrollTop < NEAR_PX;
    if (wantsNewer) {
      feed.extend('newer');
    }
    if (wantsOlder) {
      feed.extend('older');
    }
    if (!wantsNewer && !wantsOlder) {
      feed.rest();
    }
  }

  #below(): number {
    const element = this.#element.current;
    return element ? element.scrollHeight - element.scrollTop - element.clientHeight : 0;
  }
}
