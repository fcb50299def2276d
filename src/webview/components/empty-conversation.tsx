import type { ReactNode } from 'react';
import type { ConversationScreen } from '../protocol';
import { runShortcut } from '../state/host';
import { Button } from './controls';
import { Placeholder } from './placeholder';

/** What stands in place of the rows until something has been said. */
export function EmptyConversation({ screen }: { screen: ConversationScreen }): ReactNode {
  return (
    <Placeholder icon="comment-discussion" title={screen.agentName}>
      <p>{adviceFor(screen)}</p>
      {screen.isDemo && (
        <Button onClick={() => runShortcut('getStarted')}>Open the Walkthrough</Button>
      )}
    </Placeholder>
  );
}

function adviceFor({ host, isDemo }: ConversationScreen): string {
  if (host) {
    return `Nothing has been said in this conversation of ${host.name}’s yet.`;
  }
  return isDemo
    ? 'Send any message. It follows a script and needs no account, but its edits and commands are real.'
    : 'Ask about this folder, or describe a change. Your permission rules judge each call.';
}
