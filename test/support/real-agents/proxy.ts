import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Site } from '../room';

/** Names a proxy in the agents' environment, and answers with what it is asked for. It serves none. */
export async function useProxy(site: Site): Promise<string[]> {
  const targets: string[] = [];
  const proxy = createServer((request, response) => {
    targets.push(request.url);
    response.writeHead(502).end();
  }).on('connect', (request, socket) => {
    targets.push(request.url);
    socket.destroy();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  Object.assign(site.env, { HTTP_PROXY: url, http_proxy: url, HTTPS_PROXY: url });
  return targets;
}
