import type { ReactNode } from 'react';
import { Icon, IconButton } from '../components/controls';
import { visibleText } from '../shared/visible-text';
import { request } from '../state/panel';
import { useCanRewind } from '../state/rewind';
import { wishFor } from './row-actions';

/** The names of the point after a turn. One in a rewound part can be returned to all the same. */
export function Checkpoints({ names, scope }: { names: string[]; scope: string }): ReactNode {
  const canRewind = useCanRewind();
  return names.map((name) => {
    const shown = visibleText(name);
    return (
      <div key={name} className="checkpoint" role="group" aria-label={`Checkpoint ${shown}`}>
        <Icon name="bookmark" />
        <span className="checkpoint-name">{shown}</span>
        {canRewind && (
          <>
            <IconButton
              icon="discard"
              label={`Return to ${shown}`}
              onClick={() => wishFor({ kind: 'checkpoint', name })}
            />
            <IconButton
              icon="close"
              label={`Remove the checkpoint ${shown}`}
              onClick={() => request({ type: 'removeCheckpoint', scope, name })}
            />
          </>
        )}
      </div>
    );
  });
}
