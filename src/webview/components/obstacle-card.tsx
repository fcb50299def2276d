import type { ReactNode } from 'react';
import type { Obstacle } from '../../room/views';
import { runShortcut } from '../state/host';
import { request } from '../state/panel';
import { Card } from './card';
import { Button } from './controls';
import { ExactText } from './exact-text';

interface Props {
  agentName: string;
  obstacle: Obstacle;
  scope: string;
}

/** Why the agent cannot work, with every way out. */
export function ObstacleCard({ agentName, obstacle, scope }: Props): ReactNode {
  const retry = (): void => request({ type: 'retry', scope });
  switch (obstacle.kind) {
    case 'missing':
      return (
        <Card icon="cloud-download" tone="attention" title={`${agentName} is not installed`}>
          <Cause message={obstacle.message} />
          {obstacle.install && (
            <p className="muted">
              Quipu can install <code>{obstacle.install}</code> from npm into its own storage.
            </p>
          )}
          <div className="actions">
            {obstacle.install && (
              <Button isPrimary onClick={() => request({ type: 'install', scope })}>
                Install
              </Button>
            )}
            <Button onClick={retry}>Retry</Button>
            <Button onClick={() => runShortcut('openSettings')}>Settings</Button>
          </div>
        </Card>
      );
    case 'signedOut':
      return (
        <Card icon="account" tone="attention" title={`Sign in to ${agentName}`}>
          <Cause message={obstacle.message} />
          {obstacle.methods.map(({ id, name, description, terminal }, index) => (
            <div key={id} className="sign-in-method">
              <Button
                isPrimary={index === 0}
                onClick={() => request({ type: 'signIn', scope, method: id })}
              >
                {name}
              </Button>
              {description && <p className="muted">{description}</p>}
              {terminal && <p className="muted">Opens a terminal, and retries when that closes.</p>}
            </div>
          ))}
          <div className="actions">
            <Button onClick={retry}>Retry</Button>
          </div>
        </Card>
      );
    case 'needsConsent': {
      const { message, command, launch } = obstacle;
      const answer = (isAccepted: boolean): void =>
        request({ type: 'consent', scope, launch, isAccepted });
      return (
        <Card icon="workspace-unknown" tone="attention" title={`${agentName} needs your consent`}>
          <Cause message={message} />
          <pre className="call shell">
            <ExactText text={command} />
          </pre>
          <p className="muted small">
            That program can do whatever you can. If you decline, your own settings apply.
          </p>
          <div className="actions">
            <Button onClick={() => answer(true)}>Accept</Button>
            <Button onClick={() => answer(false)}>Decline</Button>
          </div>
        </Card>
      );
    }
    case 'failed':
      return (
        <Card icon="error" tone="error" title={`${agentName} failed`}>
          <Cause message={obstacle.message} />
          <Fact name="Command" text={obstacle.command} />
          <Fact name="Exit" text={obstacle.exit} />
          <Fact name="Error output" text={obstacle.stderr} />
          <div className="actions">
            <Button isPrimary onClick={retry}>
              Retry
            </Button>
            <Button onClick={() => runShortcut('showLog')}>Show Log</Button>
          </div>
        </Card>
      );
  }
}

/** Any lines after the first are a program's output. */
function Cause({ message }: { message: string }): ReactNode {
  const [first, ...rest] = message.trim().split('\n');
  return (
    <>
      <p role="alert">{first}</p>
      {rest.length > 0 && <pre className="output">{rest.join('\n')}</pre>}
    </>
  );
}

function Fact({ name, text }: { name: string; text?: string }): ReactNode {
  return (
    text && (
      <div>
        <h4>{name}</h4>
        <pre className="output">{text.trimEnd()}</pre>
      </div>
    )
  );
}
