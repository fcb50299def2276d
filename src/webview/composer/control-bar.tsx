import type { ReactNode } from 'react';
import type { ConversationView, Picker } from '../../room/views';
import { IconButton } from '../components/controls';
import { request } from '../state/panel';
import { Meter } from './meter';
import { PickerButton } from './picker';

const ORDER: Picker['kind'][] = ['mode', 'model', 'effort', 'other'];

interface Props {
  conversation: ConversationView;
  isCommand: boolean;
  canSend: boolean;
  onInsertPrompt: () => void;
  onSend: () => void;
  /** Called when the control that had the focus goes away. */
  onDone: () => void;
}

export function ControlBar(props: Props): ReactNode {
  const { conversation, isCommand, canSend, onInsertPrompt, onSend, onDone } = props;
  const { scope, agent, hasTurn } = conversation;
  const pickers = (agent.state === 'ready' ? agent.controls.pickers : [])
    .filter((picker) => picker.choices.length > 0)
    .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));

  function stop(): void {
    request({ type: 'stop', scope });
    onDone();
  }

  return (
    <div className="control-bar">
      {pickers.length > 0 && (
        <div className="pickers">
          {pickers.map((picker) => (
            <PickerButton key={picker.id} scope={scope} picker={picker} />
          ))}
        </div>
      )}
      <div className="composer-actions">
        <Meter scope={scope} />
        <IconButton icon="book" label="Insert Prompt" onClick={onInsertPrompt} />
        {hasTurn && <IconButton icon="stop-circle" label="Stop" onClick={stop} />}
        <IconButton
          icon={isCommand ? 'play' : 'send'}
          label={isCommand ? 'Run' : 'Send'}
          isDisabled={!canSend}
          onClick={onSend}
        />
      </div>
    </div>
  );
}
