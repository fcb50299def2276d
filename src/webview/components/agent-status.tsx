import { useEffect, useState, type ReactNode } from 'react';
import type { AgentState } from '../../room/views';
import type { ConversationScreen } from '../protocol';
import { request } from '../state/panel';
import { Card } from './card';
import { Button, Icon } from './controls';
import { ObstacleCard } from './obstacle-card';

/** The last thing in a conversation: what its agent is doing, or what holds it up. */
export function AgentStatus({ screen }: { screen: ConversationScreen }): ReactNode {
  const { agentName, host } = screen;
  const { agent, activity, hasTurn, scope } = screen.conversation;
  if (agent.state === 'starting') {
    return (
      <Card icon="rocket" title={`Starting ${agentName}`}>
        <StartSteps steps={agent.steps} />
        <div className="actions">
          <Button onClick={() => request({ type: 'stop', scope })}>Cancel</Button>
        </div>
      </Card>
    );
  }
  if (agent.state === 'blocked') {
    return <ObstacleCard agentName={agentName} obstacle={agent.obstacle} scope={scope} />;
  }
  // The announcer says what is waiting, so this stays quiet.
  return (
    (hasTurn || activity === 'working' || host?.waitsFor !== undefined) && (
      <div className="line muted" role="status" aria-live="off">
        <Icon name={activity === 'waiting' ? 'watch' : 'loading'} />
        {activity === 'waiting' ? `Waiting for ${host?.name ?? 'you'}…` : 'Working…'}
      </div>
    )
  );
}

type Steps = Extract<AgentState, { state: 'starting' }>['steps'];

function StartSteps({ steps }: { steps: Steps }): ReactNode {
  const now = useClock();
  return (
    <ol className="steps">
      {steps.map((step, index) => {
        const next = steps[index + 1];
        const seconds = Math.max(0, (next?.since ?? now) - step.since) / 1000;
        return (
          <li key={index} className={next ? 'line muted' : 'line'}>
            <Icon name={next ? 'check' : 'loading'} />
            <span className="grow">
              {step.title}
              {!next && step.detail && <span className="step-detail">{step.detail}</span>}
            </span>
            <span className="elapsed">{seconds.toFixed(next ? 1 : 0)} s</span>
          </li>
        );
      })}
    </ol>
  );
}

function useClock(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  return now;
}
