import type { ReactNode } from 'react';
import type { ConversationScreen } from '../protocol';
import { runShortcut } from '../state/host';
import { Icon, LinkButton } from './controls';
import { Disclosure } from './disclosure';

/** What keeps the rules from binding as the user expects. It stays in view, but can be folded. */
export function Cautions({ screen }: { screen: ConversationScreen }): ReactNode {
  const { agent } = screen.conversation;
  return (
    <>
      <Caution
        title={`The gate of ${screen.agentName} is weakened`}
        sentences={agent.state === 'ready' ? agent.warnings : []}
      />
      <Caution
        title={`${screen.agentName} cannot reach other agents`}
        sentences={agent.state === 'ready' && agent.whyNoTools ? [agent.whyNoTools] : []}
      />
      <Caution title="Check the permission settings" sentences={screen.ruleProblems}>
        <LinkButton onClick={() => runShortcut('openSettings')}>Open Settings</LinkButton>
      </Caution>
    </>
  );
}

interface CautionProps {
  title: string;
  sentences: string[];
  children?: ReactNode;
}

function Caution({ title, sentences, children }: CautionProps): ReactNode {
  return (
    sentences.length > 0 && (
      <section className="caution" aria-label={title}>
        <Disclosure
          // A new sentence unfolds it again.
          key={sentences.join('\n')}
          isOpenByDefault
          summary={
            <>
              <Icon name="warning" />
              <strong className="grow">{title}</strong>
            </>
          }
        >
          <div className="sentences" role="alert">
            {sentences.map((sentence, index) => (
              <p key={index}>{sentence}</p>
            ))}
          </div>
          {children}
        </Disclosure>
      </section>
    )
  );
}
