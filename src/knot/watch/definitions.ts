import { pathBelow } from '../../policy/path-below';
import { watchFolder, type FolderWatch } from './folder';

const QUIET_MS = 100;
const DEFINITION = /^(models\.yml|(profiles|[^/]+-loom)(\/[^/]+)?)$/;

/** Calls back when a loom, a knot, a profile or the models may have changed. */
export async function watchDefinitions(
  rig: string,
  onChange: () => void,
  onError: (error: unknown) => void,
): Promise<FolderWatch> {
  let timer: NodeJS.Timeout | undefined;
  let state: 'opening' | 'open' | 'closed' = 'opening';
  let watch = open();

  function open(): Promise<FolderWatch> {
    const skips = (file: string): boolean => !DEFINITION.test(pathBelow(rig, file) ?? '');
    return watchFolder(rig, { skips, onPath: changeSoon, onStale: reopen, onError });
  }

  function reopen(): void {
    if (state !== 'closed') {
      watch = watch.then((stale) => stale.close()).then(open);
      changeSoon();
    }
  }

  function changeSoon(): void {
    clearTimeout(timer);
    timer = state === 'open' ? setTimeout(onChange, QUIET_MS) : undefined;
  }

  await watch;
  state = 'open';
  return {
    async close() {
      state = 'closed';
      clearTimeout(timer);
      await (await watch).close();
    },
  };
}
