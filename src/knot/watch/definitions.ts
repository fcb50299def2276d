import { once } from 'node:events';
import path from 'node:path';
import { watch } from 'chokidar';
import { pathBelow } from '../../policy/path-pattern';

const QUIET_MS = 100;
const DEFINITION = /^(models\.yml|(profiles|[^/]+-loom)(\/[^/]+)?)?$/;

/** Calls back when a loom, a knot, a profile or the models may have changed. */
export async function watchDefinitions(
  rig: string,
  onChange: () => void,
  onError: (error: unknown) => void,
): Promise<{ close: () => Promise<void> }> {
  let timer: NodeJS.Timeout | undefined;
  const watcher = watch(rig, {
    ignoreInitial: true,
    ignored: (file) => !DEFINITION.test(pathBelow(rig, path.resolve(file)) ?? ''),
  });
  watcher.on('error', onError).on('all', () => {
    clearTimeout(timer);
    timer = setTimeout(onChange, QUIET_MS);
  });
  await once(watcher, 'ready').catch(() => undefined);
  return {
    close() {
      clearTimeout(timer);
      return watcher.close();
    },
  };
}
