import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { deferred } from '../../src/common/deferred';
import type { RoomClient } from '../../src/room/client';
import { roomStorage } from '../../src/room/home';
import { ClientDenials } from '../../src/room/remote/denials';
import {
  endpointFile,
  newEndpoint,
  publishEndpoint,
  readEndpoint,
} from '../../src/room/remote/endpoint';
import { RoomServer } from '../../src/room/remote/server';
import { joinRoom } from '../../src/room/remote/shared-room';
import { Chat, Site, until, viewOf } from '../support/room';

const storageOf = (site: Site) => roomStorage(site.home, site.folder);

/** A client that speaks the wire format by hand. */
class RawClient {
  readonly heard = [];
  readonly socket: Socket;
  readonly closed: Promise<unknown>;

  constructor(private readonly site: Site) {
    this.socket = connect(readEndpoint(storageOf(site)).address);
    this.closed = new Promise((resolve) => this.socket.on('close', resolve));
    createInterface({ input: this.socket })
      .on('line', (line) => this.heard.push(line))
      .on('error', () => {});
    onTestFinished(() => void this.socket.destroy());
  }

  send(message: unknown): void {
    this.socket.write(`${JSON.stringify(message)}\n`);
  }

  hello(change = {}): void {
    const { secret } = readEndpoint(storageOf(this.site));
    this.send({ secret, version, party: { kind: 'command', pid: 1 }, ...change });
  }

  async hear(type: string) {
    return JSON.parse(await until(() => this.heard.find((line) => JSON.parse(line).type === type)));
  }

  async greeted(): Promise<this> {
    this.hello();
    await this.hear('welcome');
    return this;
  }
}

/** Stands at the room's endpoint in place of a holder, and gives every client one answer. */
async function impersonate(site: Site, answer: (countersign: string) => unknown): Promise<void> {
  const endpoint = newEndpoint(storageOf(site));
  const server = createServer((socket) => {
    socket.on('error', () => {}).resume();
    socket.write(`${JSON.stringify(answer(endpoint.countersign))}\n`);
  });
  await once(server.listen(endpoint.address), 'listening');
  onTestFinished(() => void server.close());
  publishEndpoint(storageOf(site), endpoint);
}

describe('the holder', () => {
  test.each([
    ['a wrong secret', (client: RawClient) => client.hello({ secret: '0'.repeat(64) })],
    ['no secret', (client: RawClient) => client.send({ type: 'run', id: 1, command: {} })],
    ['a line that is not JSON', (client: RawClient) => client.socket.write('GET / HTTP/1.1\n')],
    ['a line without end', (client: RawClient) => client.socket.write('x'.repeat(5000))],
  ])('hangs up on %s without a word, and serves the next client', async (_name, speak) => {
    const site = new Site();
    await site.join();
    const client = new RawClient(site);
    speak(client);
    await client.closed;
    expect(client.heard).toEqual([]);
    expect((await site.join()).isHolder).toBe(false);
  });

  test('fails a malformed command alone, and hangs up on a malformed request', async () => {
    const site = new Site();
    await site.join();
    const client = await new RawClient(site).greeted();
    client.send({ type: 'run', id: 1, command: { type: 'send', scope: 7, text: 'hi' } });
    expect((await client.hear('error')).message).toMatch(/expected string.*scope/s);
    client.send({ type: 'run', id: 2, command: { type: 'checkSettings' } });
    expect(await client.hear('result')).toEqual({ type: 'result', id: 2 });
    client.send({ type: 'close' });
    await client.closed;
  });

  test('names both versions to a client of another', async () => {
    const site = new Site();
    await site.join('server');
    const client = new RawClient(site);
    client.hello({ version: '99.0.0' });
    expect((await client.hear('refused')).message).toContain(
      `"quipu serve" (process ${process.pid}) with Quipu ${version}, and this is Quipu 99.0.0`,
    );
    await client.closed;
  });

  test('goes on beside a client that does not read, and in the end cuts it off', async () => {
    const site = new Site();
    const holder = await site.join();
    const chat = await Chat.begin(holder);
    await chat.ask(`say ${'word '.repeat(200_000)}`);
    const client = await new RawClient(site).greeted();
    client.socket.pause();
    client.send({ type: 'watch', id: 0, scope: chat.scope, previews: false });
    await chat.ask('say Still here.');
    expect(holder.clients).toHaveLength(1);

    for (let id = 1; id <= 50; id++) {
      client.send({ type: 'run', id, command: { type: 'earlierRows', scope: chat.scope } });
    }
    await expect.poll(() => site.warnings).toEqual([expect.stringContaining('64 MB unread')]);
    expect(holder.clients).toEqual([]);
    expect((await chat.ask('say And still.')).outcome).toBe('replied');
  });

  test('ends all that a client watched when it goes, even what was still loading', async () => {
    const site = new Site();
    const room = await site.open();
    const { scope } = await room.run({ type: 'newConversation' });
    const live = new Set<object>();
    const counted = (watch) => {
      live.add(watch);
      return { dispose: () => live.delete(watch) && watch.dispose() };
    };
    const loading = deferred<undefined>();
    const counting: RoomClient = {
      run: (command) => room.run(command),
      close: () => room.close(),
      watchRoom: (listener) => counted(room.watchRoom(listener)),
      watchNews: (listener) => counted(room.watchNews(listener)),
      watchRecords: (listener) => counted(room.watchRecords(listener)),
      async watchTranscript(...args) {
        const watch = counted(await room.watchTranscript(...args));
        await loading.promise;
        return watch;
      },
    };
    const server = new RoomServer(storageOf(site), site.log);
    const holder = { kind: 'window', pid: process.pid } as const;
    await server.start({ room: counting, holder, denials: new ClientDenials(site.options) });
    onTestFinished(() => server.stop());

    const client = await new RawClient(site).greeted();
    client.send({ type: 'watch', id: 1, scope, previews: true });
    await expect.poll(() => live.size).toBe(4);
    client.socket.destroy();
    await expect.poll(() => live.size).toBe(1);
    loading.resolve(undefined);
    await expect.poll(() => live.size).toBe(0);
  });
});

describe('a client', () => {
  test('reports the refusal of a holder of another version', async () => {
    const site = new Site();
    await site.open();
    await impersonate(site, (countersign) => ({ type: 'refused', countersign, message: 'Old.' }));
    await expect(site.join()).rejects.toThrow('Old.');
  });

  test('does not believe a listener that lacks the countersign', async () => {
    const site = new Site();
    const room = await site.open();
    const welcome = { type: 'welcome', holder: { kind: 'server', pid: 1 }, view: viewOf(room) };
    await room.close();
    await impersonate(site, () => ({ ...welcome, countersign: 'guess' }));
    expect((await site.join()).isHolder).toBe(true);
  });

  test('names a holder that does not answer', async () => {
    const site = new Site();
    await site.open();
    await expect(joinRoom(site.options, 'window', { patienceMs: 200 })).rejects.toThrow(
      `held by process ${process.pid}, which does not answer`,
    );
  });
});

describe('the endpoint', () => {
  test('is denied to agents', async () => {
    const site = new Site();
    const room = await site.join();
    const file = endpointFile(storageOf(site));
    for (const call of [`Read(${file})`, `Bash(cat '${file}')`, `Edit(${file})`]) {
      expect(await room.run({ type: 'explain', call }), call).toMatchObject({ verdict: 'deny' });
    }
  });

  test.runIf(process.platform !== 'win32').each([
    ['a short home', 'h'],
    ['a home too deep for a socket', 'deep'.repeat(30)],
  ])('is private in %s, and leaves nothing behind', async (_name, name) => {
    const site = new Site();
    const options = { ...site.options, home: path.join(site.root, name) };
    const holder = await joinRoom(options, 'window');
    onTestFinished(() => holder.close());
    const storage = roomStorage(options.home, site.folder);
    const { address } = readEndpoint(storage);
    expect(statSync(endpointFile(storage)).mode & 0o777).toBe(0o600);
    expect(statSync(path.dirname(address)).mode & 0o777).toBe(0o700);
    const client = await joinRoom(options, 'command');
    expect(client.isHolder).toBe(false);

    await client.close();
    await holder.close();
    const borrowed = address.startsWith(storage) ? [] : [path.dirname(address)];
    expect([endpointFile(storage), address, ...borrowed].filter(existsSync)).toEqual([]);
  });
});
