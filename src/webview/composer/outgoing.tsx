import type { ReactNode } from 'react';
import { nameAttachment } from '../../ledger/folds/attachment-name';
import type { OutgoingMessage } from '../../room/peers/views';
import { Icon, IconButton } from '../components/controls';
import type { ConversationScreen, Host } from '../protocol';
import { CopyButton } from '../rows/copy-button';
import { draftOf } from '../state/draft';
import { ask } from '../state/host';
import { attempt } from '../state/panel';

interface Props {
  screen: ConversationScreen;
  host: Host;
  /** Called when the control that had the focus goes away. */
  onDone: () => void;
}

/** Your messages that the member's machine has yet to take, or has refused. */
export function Outgoing({ screen, host, onDone }: Props): ReactNode {
  const { name, outgoing } = host;
  const refused = outgoing.filter(({ refusal }) => refusal !== undefined).length;
  const pending = outgoing.length - refused;
  const counts = [
    pending > 0 &&
      `${pending} pending until ${name}’s machine takes ${pending > 1 ? 'them' : 'it'}`,
    refused > 0 && `${refused} refused`,
  ];
  return (
    <section className="queue outgoing" aria-label="Sent messages" hidden={outgoing.length === 0}>
      <p className="line small muted" aria-live="polite">
        <Icon name={pending > 0 ? 'cloud-upload' : 'error'} />
        {counts.filter(Boolean).join(', ')}
      </p>
      <ol>
        {outgoing.map((message) => (
          <Entry key={message.turn} {...{ message, screen, host, onDone }} />
        ))}
      </ol>
    </section>
  );
}

function Entry({ message, screen, host, onDone }: Props & { message: OutgoingMessage }): ReactNode {
  const { turn, text, attachments, refusal } = message;
  const { scope } = screen.conversation;
  const names = attachments.map((each) => nameAttachment(each, screen.folder)).join(', ');

  async function withdraw({ keepsText }: { keepsText: boolean }): Promise<void> {
    onDone();
    await ask({ type: 'withdrawMessage', scope, turn });
    if (keepsText) {
      draftOf(scope).takeBack(text);
    }
  }

  return (
    <li>
      <span className="queued-text" title={text}>
        {text || names}
      </span>
      {names && <Icon name="attach" label={`With ${names}`} />}
      {host.whyReadOnly === undefined && refusal !== undefined ? (
        <IconButton
          icon="edit"
          label="Put the text back in the message box"
          onClick={() => attempt(withdraw({ keepsText: true }))}
        />
      ) : (
        <CopyButton label="Copy message" getText={() => text} />
      )}
      <IconButton
        icon="close"
        label={refusal === undefined ? 'Withdraw message' : 'Dismiss refused message'}
        onClick={() => attempt(withdraw({ keepsText: false }))}
      />
      {refusal !== undefined && (
        <p className="refusal line small" role="alert">
          <Icon name="error" />
          <span className="grow">Refused: {refusal}</span>
        </p>
      )}
    </li>
  );
}
