import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { SessionInfo, SessionUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { actionSchema, type Action } from './action';

const stateSchema = z.object({
  folder: z.string(),
  messages: z.array(z.object({ from: z.enum(['user', 'agent']), text: z.string() })),
  pending: actionSchema.optional(),
});

type State = z.infer<typeof stateSchema>;

/** One conversation. Each change is saved at once, so that the agent can be killed at any time. */
export class Session {
  readonly #file: string;
  readonly #state: State;

  private constructor(
    readonly id: string,
    file: string,
    state: State,
  ) {
    this.#file = file;
    this.#state = state;
  }

  static async create(stateFolder: string, folder: string): Promise<Session> {
    const id = randomUUID();
    const session = new Session(id, fileOf(stateFolder, id), { folder, messages: [] });
    await mkdir(stateFolder, { recursive: true, mode: 0o700 });
    await session.#save();
    return session;
  }

  /** A session whose file is missing or damaged is forgotten. */
  static async load(stateFolder: string, id: string): Promise<Session | undefined> {
    try {
      const file = fileOf(stateFolder, z.uuid().parse(id));
      return new Session(id, file, stateSchema.parse(JSON.parse(await readFile(file, 'utf8'))));
    } catch {
      return undefined;
    }
  }

  /** Those in which something was said. */
  static async list(stateFolder: string): Promise<SessionInfo[]> {
    const sessions: SessionInfo[] = [];
    for (const name of await readdir(stateFolder).catch(() => [])) {
      const session = await Session.load(stateFolder, path.basename(name, '.json'));
      const opening = session && session.#state.messages[0];
      if (session && opening) {
        const updatedAt = (await stat(session.#file)).mtime.toISOString();
        const [title] = opening.text.split('\n');
        sessions.push({ sessionId: session.id, cwd: session.folder, title, updatedAt });
      }
    }
    return sessions;
  }

  get folder(): string {
    return this.#state.folder;
  }

  get wordCount(): number {
    return this.#state.messages.flatMap(({ text }) => text.match(/\S+/g) ?? []).length;
  }

  /** The action that was proposed and has been neither carried out nor denied. */
  get pending(): Action | undefined {
    return this.#state.pending;
  }

  async setPending(action: Action | undefined): Promise<void> {
    this.#state.pending = action;
    await this.#save();
  }

  async remember(from: 'user' | 'agent', text: string): Promise<void> {
    this.#state.messages.push({ from, text });
    await this.#save();
  }

  replay(): SessionUpdate[] {
    return this.#state.messages.map(({ from, text }) => ({
      sessionUpdate: `${from}_message_chunk`,
      content: { type: 'text', text },
    }));
  }

  async #save(): Promise<void> {
    await writeFile(`${this.#file}.partial`, JSON.stringify(this.#state), { mode: 0o600 });
    await rename(`${this.#file}.partial`, this.#file);
  }
}

function fileOf(stateFolder: string, id: string): string {
  return path.join(stateFolder, `${id}.json`);
}
