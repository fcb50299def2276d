import type { ReactNode } from 'react';
import type { ConversationScreen } from '../protocol';
import { request } from '../state/panel';
import { Button, Icon } from './controls';

interface Props {
  screen: ConversationScreen;
}

/** Shows that the loop guard has paused delivery to this agent. */
export function HeldMessages({ screen }: Props): ReactNode {
  const { agentId: agent, agentName, heldMessages, conversation } = screen;
  const { scope } = conversation;
  const what = heldMessages === 1 ? 'A message' : `${heldMessages} messages`;
  return (
    heldMessages > 0 && (
      <section className="caution team-note" aria-label="Delivery is paused">
        <p className="line" role="alert">
          <Icon name="debug-pause" />
          <span className="grow">
            Agents keep prompting each other. {what} for {agentName} will wait until you write or
            continue.
          </span>
        </p>
        <Button onClick={() => request({ type: 'continueDelivery', scope, agent })}>
          Continue
        </Button>
      </section>
    )
  );
}

/** Takes the composer's place once the agent has left the team. */
export function RemovedAgent({ screen }: Props): ReactNode {
  const { agentId: agent, agentName, conversation } = screen;
  const { scope } = conversation;
  return (
    <section className="caution team-note quiet" aria-label="Removed agent">
      <p className="line">
        <Icon name="archive" />
        <span className="grow">
          {agentName} is no longer in this folder’s team. Its conversation is kept.
        </span>
      </p>
      <Button onClick={() => request({ type: 'restoreAgent', scope, agent })}>Restore Agent</Button>
    </section>
  );
}
