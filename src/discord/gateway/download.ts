import { RefusalError } from './contract';

const CDN_ORIGINS = ['https://cdn.discordapp.com', 'https://media.discordapp.net'];
const LIMIT_MS = 60_000;
const FORBIDDEN = 403;
const TOO_LARGE = 413;
const TOO_MANY_REQUESTS = 429;

interface Bounds {
  /** In bytes. */
  limit: number;
  apiUrl: string | undefined;
  signal: AbortSignal;
}

/** The address comes with a message, so it is followed only to Discord, and without the token. */
export async function download(url: string, bounds: Bounds): Promise<Uint8Array> {
  const { limit, apiUrl } = bounds;
  const origins = apiUrl ? [...CDN_ORIGINS, new URL(apiUrl).origin] : CDN_ORIGINS;
  if (!URL.canParse(url) || !origins.includes(new URL(url).origin)) {
    throw new RefusalError('The file is not on one of Discord’s servers.', FORBIDDEN, 0);
  }
  const signal = AbortSignal.any([bounds.signal, AbortSignal.timeout(LIMIT_MS)]);
  const { ok, status, body } = await fetch(url, { signal, redirect: 'manual' });
  if (!ok) {
    await body?.cancel();
    const message = `Discord answered the download with status ${status}.`;
    const mayPass = status >= 500 || status === TOO_MANY_REQUESTS;
    throw mayPass ? new Error(message) : new RefusalError(message, status, 0);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > limit) {
      throw new RefusalError(`The file has more than ${limit} bytes.`, TOO_LARGE, 0);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
