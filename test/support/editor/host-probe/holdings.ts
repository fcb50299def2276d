import { readdirSync } from 'node:fs';
import type { Session } from 'node:inspector/promises';

export interface Holdings {
  pid: number;
  /** The kind of each: Node's timers, sockets and watchers, and the system's file descriptors. */
  handles: string[];
  /** The address of each script, by the id that a heap snapshot gives it. */
  scripts: Record<string, string>;
}

export async function holdings(inspector: Session): Promise<Holdings> {
  const scripts: Holdings['scripts'] = {};
  inspector.on('Debugger.scriptParsed', ({ params }) => (scripts[params.scriptId] = params.url));
  // On being enabled, it tells of every script that there is.
  await inspector.post('Debugger.enable');
  await inspector.post('Debugger.disable');
  inspector.removeAllListeners('Debugger.scriptParsed');

  const descriptors = process.platform === 'win32' ? [] : readdirSync('/dev/fd');
  const handles = [
    ...process.getActiveResourcesInfo(),
    ...descriptors.map(() => 'file descriptor'),
  ];
  return { pid: process.pid, handles, scripts };
}
