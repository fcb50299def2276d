import type * as vscode from 'vscode';
import type { BotSettings } from '../../discord/settings';

const PREFIX = 'quipu.discord.token:';

/** The bots' tokens, in secret storage by the name of the bot. */
export class Tokens {
  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** A variable that the bot names goes before a stored token, and its default one after. */
  async of(bot: BotSettings, bots: BotSettings[]): Promise<string | undefined> {
    const { tokenVariable } = await import('../../discord/settings');
    return (
      this.#variable(bot.tokenEnv) ??
      (await this.stored(bot.name)) ??
      this.#variable(tokenVariable(bot, bots))
    );
  }

  isFromEnvironment({ tokenEnv }: BotSettings): boolean {
    return this.#variable(tokenEnv) !== undefined;
  }

  async stored(name: string): Promise<string | undefined> {
    return this.secrets.get(PREFIX + name);
  }

  /** Undefined forgets it. */
  async store(name: string, token: string | undefined): Promise<void> {
    const key = PREFIX + name;
    await (token === undefined ? this.secrets.delete(key) : this.secrets.store(key, token));
  }

  /** Also when another window has changed one. */
  onDidChange(listener: () => void): vscode.Disposable {
    return this.secrets.onDidChange(({ key }) => key.startsWith(PREFIX) && listener());
  }

  #variable(name: string | undefined): string | undefined {
    const value = name && this.env[name];
    return value?.trim() ? value : undefined;
  }
}
