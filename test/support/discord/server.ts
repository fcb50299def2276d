import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { GatewayCloseCodes } from 'discord-api-types/v10';
import { onTestFinished } from 'vitest';
import { Community, tokenFor } from './community';
import { Fault, type FaultPlan, type RequestMatch } from './faults';
import { Gateway } from './gateway';
import type { Application } from './model';
import type { Rate } from './rate-limits';
import type { Request } from './request';
import { Rest } from './rest';

/** A Discord on the loopback interface, and all that can go wrong on the way to it. */
export class DiscordServer extends Community {
  readonly #rest = new Rest(this.world);
  readonly #http = createServer((request, response) => void this.#rest.serve(request, response));
  readonly #sockets = new Set<Socket>();
  readonly gateway = new Gateway(this.world, this.#http);
  #isDown = false;

  /** It ends with the test, which fails if a request was malformed. */
  static async start(): Promise<DiscordServer> {
    const discord = await DiscordServer.listen();
    onTestFinished(() => discord.close());
    return discord;
  }

  /** For several tests, which call `expectWellFormed` and `close` themselves. */
  static async listen(): Promise<DiscordServer> {
    const discord = new DiscordServer();
    const http = discord.#http;
    // An idle socket that closes under a request would be a fault that no test asked for.
    http.keepAliveTimeout = 0;
    http.on('connection', (socket) => discord.#admit(socket));
    await once(http.listen(0, '127.0.0.1'), 'listening');
    discord.world.origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
    return discord;
  }

  get apiUrl(): string {
    return `${this.world.origin}/api`;
  }

  /** Oldest first, with those that failed. */
  requests(match = /./): Request[] {
    return this.#rest.requests.filter(({ line }) => match.test(line));
  }

  /** Such as `fail(/^POST .*messages$/, { with: 502, after: true })`. */
  fail(match: RequestMatch, plan: FaultPlan): Fault {
    return this.#inject(new Fault(match, plan));
  }

  /** Leaves a request unanswered until the fault is lifted. */
  hold(match: RequestMatch, plan: Pick<FaultPlan, 'after' | 'times'> = {}): Fault {
    return this.#inject(new Fault(match, plan));
  }

  /** For each route in each channel, announced in headers and enforced with 429s. */
  limitRate(rate: Rate): void {
    this.#rest.rates.ofRoute = rate;
  }

  /** Cuts every socket and takes no new one. People can still act. */
  beginOutage({ resumable = false } = {}): void {
    this.#isDown = true;
    this.gateway.drop({ resumable });
    this.#sockets.forEach((socket) => socket.destroy());
  }

  endOutage(): void {
    this.#isDown = false;
  }

  /** Moves the clock of nonces, interactions, resumes, logins, renames and late edits. */
  advance(ms: number): void {
    this.world.now += ms;
  }

  expireNonces(): void {
    this.world.nonces.clear();
  }

  /** As the portal does: the old token gets 401 and 4004 from now on. */
  resetToken(bot: Application): string {
    bot.token = tokenFor(bot.id);
    this.gateway.closeWith(bot, GatewayCloseCodes.AuthenticationFailed);
    return bot.token;
  }

  /** For a test that sends a malformed request on purpose. */
  takeMalformed(): string[] {
    return this.#rest.malformed.splice(0);
  }

  expectWellFormed(): void {
    const malformed = this.takeMalformed();
    if (malformed.length > 0) {
      throw new Error(`Discord got malformed requests:\n${malformed.join('\n')}`);
    }
  }

  async close(): Promise<void> {
    this.beginOutage();
    await once(this.#http.close(), 'close');
    this.expectWellFormed();
  }

  #inject(fault: Fault): Fault {
    this.#rest.faults.push(fault);
    return fault;
  }

  #admit(socket: Socket): void {
    if (this.#isDown) {
      socket.resetAndDestroy();
      return;
    }
    this.#sockets.add(socket);
    socket.on('close', () => this.#sockets.delete(socket));
  }
}
