import { useEffect, useId, useMemo, useRef, useState, type ReactNode } from 'react';
import type { AgentCommand } from '../../room/views';
import { Chips } from '../composer/chips';
import { ControlBar } from '../composer/control-bar';
import { MessageBox } from '../composer/message-box';
import { Outgoing } from '../composer/outgoing';
import { PromptList } from '../composer/prompt-list';
import { insertPrompt } from '../composer/prompts';
import { Queue } from '../composer/queue';
import { shellCommandIn } from '../composer/syntax';
import { useFocusReport } from '../composer/use-focus-report';
import { imageRefusal, useIntake } from '../composer/use-intake';
import type { ConversationScreen } from '../protocol';
import { draftOf } from '../state/draft';
import { attempt, errorStore, focusStore, request } from '../state/panel';
import { useStore } from '../state/store';
import '../styles/composer.css';
import '../styles/queue.css';
import '../styles/control-bar.css';
import '../styles/popups.css';
import { Icon } from './controls';

const NO_COMMANDS: AgentCommand[] = [];

interface Props {
  screen: ConversationScreen;
  onSend: () => void;
}

export function Composer({ screen, onSend }: Props): ReactNode {
  const { agentName, folder, conversation, host } = screen;
  const { scope, hasTurn, agent } = conversation;
  const draft = draftOf(scope);
  const text = useStore(draft.text);
  const attachments = useStore(draft.attachments);
  const boxRef = useRef<HTMLTextAreaElement>(null);
  const hintId = useId();
  const [showsPrompts, setShowsPrompts] = useState(false);
  const { isDraggedOver, handlers } = useIntake(screen);

  const commands = agent.state === 'ready' ? agent.controls.commands : NO_COMMANDS;
  // Neither a path nor a shell command of this machine means anything on a member's.
  const isLocal = host === undefined;
  const sources = useMemo(
    () => ({ scope, folder, commands, isLocal }),
    [scope, folder, commands, isLocal],
  );
  const command = isLocal ? shellCommandIn(text) : undefined;
  const isCommand = command !== undefined;
  const hints = isLocal ? '@ for files, / for commands' : '/ for your prompts';
  const canSend = isCommand ? command !== '' : text.trim() !== '' || attachments.length > 0;

  useFocusReport(boxRef, scope);
  useEffect(() => {
    const takeFocus = (): void => {
      const target = focusStore.get();
      if (target?.kind === 'composer') {
        focusStore.set(undefined);
        boxRef.current?.focus();
        setShowsPrompts(target.opensPrompts === true);
        if (target.hasSent) {
          onSend();
        }
      }
    };
    takeFocus();
    return focusStore.subscribe(takeFocus);
  }, [onSend]);

  function focusBox(): void {
    boxRef.current?.focus();
  }

  function edit(next: string): void {
    draft.edit(next);
    // An agent tells of its pickers and commands only once it runs.
    if (isLocal && agent.state === 'stopped' && next !== '' && shellCommandIn(next) === undefined) {
      request({ type: 'start', scope });
    }
  }

  function send(): void {
    const refusal = imageRefusal(screen);
    if (refusal && !isCommand && attachments.some(({ kind }) => kind === 'image')) {
      errorStore.set(`${refusal} Remove them to send the message.`);
    } else if (canSend) {
      attempt(isCommand ? draft.run(command) : draft.send());
      onSend();
      focusBox();
    }
  }

  return (
    <div className="writing">
      <Queue screen={screen} onDone={focusBox} />
      {host && <Outgoing screen={screen} host={host} onDone={focusBox} />}
      <div className="composer" data-command={isCommand} data-drop={isDraggedOver} {...handlers}>
        {showsPrompts && (
          <PromptList
            scope={scope}
            onChoose={(prompt) => {
              if (boxRef.current) {
                attempt(insertPrompt(boxRef.current, scope, prompt));
              }
            }}
            onClose={(returnsFocus) => {
              setShowsPrompts(false);
              if (returnsFocus) {
                focusBox();
              }
            }}
          />
        )}
        <Chips
          attachments={attachments}
          folder={folder}
          onRemove={(attachment) => {
            draft.detach(attachment);
            focusBox();
          }}
        />
        <div id={hintId} aria-live="polite">
          {host && (
            <p className="command-hint line small muted">
              <Icon name="remote" />
              <span className="grow">
                Runs on {host.name}’s machine. Anything but a read needs their approval.
              </span>
            </p>
          )}
          {isCommand && (
            <p className="command-hint line small">
              <Icon name="terminal" />
              Shell command. Its output goes with your next message.
            </p>
          )}
        </div>
        <MessageBox
          boxRef={boxRef}
          text={text}
          placeholder={hasTurn ? 'Queue a message' : `Ask ${agentName}. ${hints}`}
          describedBy={hintId}
          sources={sources}
          onEdit={edit}
          onEnter={send}
        />
        <ControlBar
          conversation={conversation}
          isCommand={isCommand}
          canSend={canSend}
          onInsertPrompt={() => setShowsPrompts(true)}
          onSend={send}
          onDone={focusBox}
        />
      </div>
    </div>
  );
}
