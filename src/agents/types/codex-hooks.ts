import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { Hook } from './agent-type';
import { section } from './user-config';

/** The name under which Codex files the trust of hooks that came on its command line. */
const FLAGS_FILE =
  process.platform === 'win32'
    ? 'C:\\<session-flags>\\config.toml'
    : '/<session-flags>/config.toml';

/** Codex silently skips a hook unless `state` has the hash of its definition, keys sorted. */
export function withHook(
  hooks: Record<string, unknown>,
  event: string,
  eventName: string,
  { command, timeoutSeconds, matcher }: Hook & { matcher?: string },
): Record<string, unknown> {
  const others = z.array(z.unknown()).catch([]).parse(hooks[event]);
  const handlers = [{ async: false, command, timeout: timeoutSeconds, type: 'command' }];
  const definition = JSON.stringify({ event_name: eventName, hooks: handlers, matcher });
  const trust = {
    enabled: true,
    trusted_hash: `sha256:${createHash('sha256').update(definition).digest('hex')}`,
  };
  return {
    ...hooks,
    [event]: [...others, { hooks: handlers, matcher }],
    state: { ...section(hooks, 'state'), [`${FLAGS_FILE}:${eventName}:${others.length}:0`]: trust },
  };
}
