import type { GatewayDispatchPayload } from 'discord-api-types/v10';
import type { Connection } from '../../room/discord/views';
import type { RestRequest } from './contract';

export interface WorkerOptions {
  token: string;
  apiUrl: string | undefined;
}

export interface Call {
  id: number;
  request: RestRequest;
}

export type Failed = Extract<Connection, { state: 'failed' }>;

/** What a worker says of its connection. A login or a resume shows as Discord's own event. */
export type Report =
  | { type: 'event'; event: GatewayDispatchPayload }
  /** The worker goes on trying. */
  | { type: 'offline'; reason: string }
  /** Only a new worker can go on. */
  | { type: 'broken'; cause: string }
  | { type: 'failed'; connection: Failed }
  | { type: 'warning'; message: string };

export type Outcome =
  { value: unknown } | { message: string; refusal?: { status: number; code: number } };

export type Reply = Report | { type: 'outcome'; id: number; outcome: Outcome };
