import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Link {
  url: string;
  /** How many connections are open at the near end. */
  readonly connections: number;
  /** Stops carrying bytes without closing, as a lost network does. */
  freeze(): void;
}

/** A way to a test's own server, through another loopback port. */
export async function linkTo({ url }: { url: string }): Promise<Link> {
  const address = new URL(url);
  const serverPort = Number(address.port);
  const open = new Set<Socket>();
  let isFrozen = false;
  const carry = (from: Socket, to: Socket): void => {
    from.on('data', (bytes) => isFrozen || to.write(bytes));
    from.on('error', () => undefined).on('close', () => to.destroy());
  };
  const link = createServer((near) => {
    const far = connect(serverPort, '127.0.0.1');
    open.add(near.on('close', () => open.delete(near)));
    carry(near, far);
    carry(far, near);
  }).listen(0, '127.0.0.1');
  await once(link, 'listening');
  onTestFinished(() => {
    link.close();
    open.forEach((socket) => socket.destroy());
  });
  address.port = String((link.address() as AddressInfo).port);
  return {
    url: address.href,
    get connections() {
      return open.size;
    },
    freeze: () => (isFrozen = true),
  };
}
