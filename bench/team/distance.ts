import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export interface Distance {
  port: number;
  close(): void;
}

/** A loopback port that leads to another, and holds back all that passes as a network would. */
export async function atDistance(port: number, roundTripMs: number): Promise<Distance> {
  const forward = (from: Socket, to: Socket): void => {
    from.setNoDelay();
    from.on('data', (bytes) => setTimeout(() => to.write(bytes), roundTripMs / 2));
    from.on('error', () => undefined).on('close', () => to.destroy());
  };
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    forward(near, far);
    forward(far, near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => server.close() };
}
