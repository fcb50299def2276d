import type { RoomClient } from '../../room/client';
import { URL_VARIABLE } from '../../room/sharing/access';
import type { Probe } from '../../room/sharing/views';
import { askSecret } from '../ask-checked';
import type { Accesses } from './accesses';

/** Stays open until the database lets the URL in, or the user gives up. */
export function askUrl(
  title: string,
  client: RoomClient,
  { urlInEnvironment }: Accesses,
): Promise<{ url: string; probe: Probe } | undefined> {
  const origin = urlInEnvironment ? `, filled in from ${URL_VARIABLE}` : '';
  const question = {
    title,
    placeholder: 'postgres://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=verify-full',
    prompt: `The URL of your team’s PostgreSQL database${origin}. It is kept in secret storage.`,
    value: urlInEnvironment ?? '',
  };
  return askSecret(question, async (text) => {
    const url = text.trim();
    return { url, probe: await client.run({ type: 'probeDatabase', url }) };
  });
}
