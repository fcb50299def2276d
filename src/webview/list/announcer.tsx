import { useEffect, useRef, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { ConversationScreen } from '../protocol';
import { transcriptStore } from '../state/panel';
import { useStore } from '../state/store';
import { Announcements } from './announcements';

/** The list itself is silent, since rows mount whenever the reader scrolls. This speaks for it. */
export function Announcer({ screen }: { screen: ConversationScreen }): ReactNode {
  const transcript = useStore(transcriptStore);
  const [announcements] = useState(() => new Announcements());
  const region = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (transcript?.scope === screen.conversation.scope) {
      const sentences = announcements.next(screen, transcript.rows);
      if (sentences.length > 0) {
        // A new node is spoken even when it says the same as the last one.
        region.current?.replaceChildren(sentences.join(' '));
      }
    }
  }, [announcements, screen, transcript]);

  return createPortal(<div ref={region} className="announcer" aria-live="polite" />, document.body);
}
