import type { RoomClient } from '../client';
import { newId } from '../ids';
import type { ImportOutcome, ImportProgress, ImportSource } from './commands';

/** An import as a surface runs it, whichever process holds the room. */
export async function runImport(
  room: RoomClient,
  source: ImportSource,
  { signal, onProgress }: { signal: AbortSignal; onProgress: (progress: ImportProgress) => void },
): Promise<ImportOutcome> {
  if (signal.aborted) {
    throw new Error('The import was cancelled. Nothing was imported.');
  }
  const id = newId();
  const watch = room.watchNews((news) => {
    if (news.type === 'importing' && news.id === id) {
      onProgress(news);
    }
  });
  // If this fails the room is gone, and the import says so itself.
  const cancel = (): void => void room.run({ type: 'cancelImport', id }).catch(() => undefined);
  signal.addEventListener('abort', cancel);
  try {
    return await room.run({ type: 'importLedger', id, ...source });
  } finally {
    signal.removeEventListener('abort', cancel);
    watch.dispose();
  }
}
