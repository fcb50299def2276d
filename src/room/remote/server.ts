import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { codeOf, messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import { clearEndpoint, newEndpoint, publishEndpoint, type Endpoint } from './endpoint';
import type { Party } from './party';
import { ServedClient, type Host } from './served-client';

/** How a socket reports that its peer has exited. */
const HANG_UPS: unknown[] = ['ECONNRESET', 'EPIPE', 'EOF'];

/** Serves a room to the owner's other processes. Its life must lie within that of the lease. */
export class RoomServer {
  readonly #server = createServer();
  readonly #served = new Set<ServedClient>();
  #endpoint: Endpoint | undefined;

  constructor(
    private readonly storage: string,
    private readonly log: Log,
  ) {}

  get clients(): Party[] {
    return [...this.#served].flatMap(({ party }) => party ?? []);
  }

  /** Never rejects: on a full disk the room should still open, to say what is wrong. */
  async start(host: Omit<Host, 'endpoint'>): Promise<void> {
    try {
      clearEndpoint(this.storage);
      const endpoint = newEndpoint(this.storage);
      this.#endpoint = endpoint;
      this.#server.on('connection', (socket) => this.#admit(socket, { ...host, endpoint }));
      await once(this.#server.listen(endpoint.address), 'listening');
      this.#server.on('error', (error) => this.#complain(error));
      publishEndpoint(this.storage, endpoint);
    } catch (error) {
      this.#complain(error);
    }
  }

  /** Takes no more clients and no more commands. */
  stop(): void {
    this.#server.close();
    this.#served.forEach((client) => client.dismiss());
    try {
      clearEndpoint(this.storage, this.#endpoint);
    } catch (error) {
      this.log.info(`The next holder will have to tidy up: ${messageOf(error)}`);
    }
  }

  /** Hangs up, which is the clients' cue to try for the lease. */
  async end(): Promise<void> {
    await Promise.all([...this.#served].map((client) => client.end()));
  }

  #admit(socket: Socket, host: Host): void {
    const client = new ServedClient(socket, host);
    this.#served.add(client);
    void client.gone.then((cause) => {
      this.#served.delete(client);
      if (cause && !HANG_UPS.includes(codeOf(cause))) {
        this.log.warn(`A client of the room was cut off. ${cause.message}`);
      }
    });
  }

  #complain(error: unknown): void {
    this.log.warn(`Other windows and commands cannot reach this room: ${messageOf(error)}`);
  }
}
