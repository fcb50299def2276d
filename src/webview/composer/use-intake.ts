import { useState, type DOMAttributes, type DragEvent } from 'react';
import { messageOf } from '../../common/errors';
import type { DraftAttachment } from '../../ledger/attachment';
import type { ConversationScreen } from '../protocol';
import { draftOf } from '../state/draft';
import { ask } from '../state/host';
import { attempt } from '../state/panel';
import { readFile } from './read-file';

/** VS Code puts only the first of several dragged files in the standard list, and all in its own. */
const URI_LISTS = ['application/vnd.code.uri-list', 'text/uri-list'];

interface Intake {
  isDraggedOver: boolean;
  handlers: DOMAttributes<HTMLElement>;
}

/** Attaches the files that are pasted into an element or dropped on it. */
export function useIntake(screen: ConversationScreen): Intake {
  const [isDraggedOver, setDraggedOver] = useState(false);
  const { scope } = screen.conversation;

  function onDragOver(event: DragEvent): void {
    if (event.dataTransfer.types.some((type) => type === 'Files' || URI_LISTS.includes(type))) {
      event.preventDefault();
      setDraggedOver(true);
    }
  }

  function onDrop(event: DragEvent): void {
    setDraggedOver(false);
    const { files } = event.dataTransfer;
    const acceptsImages = imageRefusal(screen) === undefined;
    const readings =
      files.length > 0
        ? Array.from(files, readFile)
        : filesListedIn(event.dataTransfer).map((uri) =>
            ask({ type: 'resolveDrop', scope, uri, acceptsImages }),
          );
    if (readings.length > 0) {
      event.preventDefault();
      attempt(attachAll(readings, screen));
    }
  }

  return {
    isDraggedOver,
    handlers: {
      onDragEnter: onDragOver,
      onDragOver,
      onDragLeave: () => setDraggedOver(false),
      onDrop,
      onPaste(event) {
        const { files, types } = event.clipboardData;
        // Office programs copy a picture of the text along with the text.
        const isRichText = types.includes('text/html') && types.includes('text/plain');
        if (files.length > 0 && !isRichText) {
          event.preventDefault();
          attempt(attachAll(Array.from(files, readFile), screen));
        }
      },
    },
  };
}

/** Why the agent cannot be sent an image. That is known only once it has started. */
export function imageRefusal({ agentName, conversation }: ConversationScreen): string | undefined {
  const { agent } = conversation;
  return agent.state === 'ready' && !agent.controls.acceptsImages
    ? `${agentName} takes no images.`
    : undefined;
}

/** One file that is refused does not keep the others out. */
async function attachAll(
  readings: Promise<DraftAttachment>[],
  screen: ConversationScreen,
): Promise<void> {
  const refusal = imageRefusal(screen);
  const faults = new Set<string>();
  for (const result of await Promise.allSettled(readings)) {
    if (result.status === 'rejected') {
      faults.add(messageOf(result.reason));
    } else if (result.value.kind === 'image' && refusal) {
      faults.add(refusal);
    } else {
      draftOf(screen.conversation.scope).attach(result.value);
    }
  }
  if (faults.size > 0) {
    throw new Error([...faults].join(' '));
  }
}

/** A link to the web is left to the text box, which takes it as text. */
function filesListedIn(data: DataTransfer): string[] {
  const list = URI_LISTS.map((type) => data.getData(type)).find((each) => each !== '') ?? '';
  return list.split(/\r?\n/).filter((line) => /^(file|vscode-remote):/.test(line));
}
