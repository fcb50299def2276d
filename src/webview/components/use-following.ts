import { useCallback, useLayoutEffect, useRef, useState, type RefObject } from 'react';

export interface Following {
  scroller: RefObject<HTMLDivElement | null>;
  content: RefObject<HTMLDivElement | null>;
  isFollowing: boolean;
  /** Goes to the end, and stays there. */
  follow: () => void;
  /** Call before rows are added above. */
  keepPlace: () => void;
}

const NEAR_END_PX = 8;

/** Keeps the end of the content in view, but only while the reader is there. */
export function useFollowing(): Following {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [isFollowing, setIsFollowing] = useState(true);
  const isAtEnd = useRef(true);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !content.current) {
      return undefined;
    }
    let lastTop = element.scrollTop;
    // Content may grow between a scroll and its event, so only moving up counts as leaving.
    const noteReader = (): void => {
      const { scrollHeight, scrollTop, clientHeight } = element;
      if (scrollHeight - scrollTop - clientHeight <= NEAR_END_PX) {
        isAtEnd.current = true;
      } else if (scrollTop < lastTop) {
        isAtEnd.current = false;
      }
      lastTop = scrollTop;
      setIsFollowing(isAtEnd.current);
    };
    const observer = new ResizeObserver(() => {
      if (isAtEnd.current) {
        element.scrollTop = element.scrollHeight;
      }
      noteReader();
    });
    observer.observe(element);
    observer.observe(content.current);
    element.addEventListener('scroll', noteReader, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', noteReader);
    };
  }, []);

  const follow = useCallback(() => {
    isAtEnd.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  // The browser holds the reader's place when rows are added above, except at the very top.
  const keepPlace = useCallback(() => {
    if (scroller.current?.scrollTop === 0) {
      scroller.current.scrollTo({ top: 1 });
    }
  }, []);

  return { scroller, content, isFollowing, follow, keepPlace };
}
