import { statSync, unwatchFile, watchFile } from 'node:fs';
import path from 'node:path';
import type { Disposable } from '../common/emitter';
import { messageOf } from '../common/errors';
import { hostRig } from '../knot/host';
import { HOME_SETTING, quipuHome } from '../room/home';
import type { HoldingOptions } from '../room/open-room';
import { SettingsFile } from '../room/settings-file';
import { accessFrom, type Access } from '../room/sharing/access';
import type { Invocation } from './command';

const WATCH_MS = 1000;

/** The user's settings and the repository's, read at each use so that a change counts at once. */
export class Settings {
  readonly userFile: string;
  readonly #invocation: Invocation;
  readonly #readUser: () => SettingsFile;
  readonly #readRepository: () => SettingsFile[];

  /** Throws if a file cannot be read, before anything has started. */
  constructor(invocation: Invocation) {
    const { values, home, folder, log } = invocation;
    const given = values.get('settings');
    const userFile = path.resolve(given ?? path.join(home, 'settings.json'));
    const repositoryFile = path.join(folder, '.vscode', 'settings.json');
    this.userFile = userFile;
    this.#invocation = invocation;
    this.#readUser = rereader(userFile, { mayBeAbsent: given === undefined });
    this.#readRepository = () =>
      // A user who names the repository's file has made it their own.
      repositoryFile === userFile ? [] : [SettingsFile.read(repositoryFile, { mayBeAbsent: true })];

    for (const complaint of this.#readAll().flatMap((file) => file.strangers())) {
      log.warn(complaint);
    }
  }

  get roomOptions(): HoldingOptions {
    const { folder, home, dist, log } = this.#invocation;
    const { setting, repositorySettings } = this;
    const env = { ...process.env, QUIPU_HOME: home };
    const access = (): Promise<Access | undefined> => Promise.resolve(accessFrom(env, setting));
    return { folder, home, dist, env, setting, repositorySettings, access, log, hostRig };
  }

  readonly setting = (key: string): unknown => {
    // Choosing among agents grants nothing, so a repository may.
    const [chosen] = key === 'quipu.defaultAgentType' ? this.repositorySettings(key) : [];
    return chosen ?? this.#readUser().get(key);
  };

  readonly repositorySettings = (key: string): unknown[] =>
    this.#readRepository()
      .map((file) => file.get(key))
      .filter((value) => value !== undefined);

  /** For what is not read at each use. Polling also sees a file that is new, replaced or linked. */
  onDidChangeUserFile(listener: () => void): Disposable {
    watchFile(this.userFile, { interval: WATCH_MS, persistent: false }, listener);
    return { dispose: () => unwatchFile(this.userFile, listener) };
  }

  /** Runs a check of a setting, or of an entry in it, and adds the file and line to its complaint. */
  check<Value>(location: [string, ...string[]], validate: () => Value): Value {
    try {
      return validate();
    } catch (error) {
      const places = this.#readAll().flatMap((file) => file.placeOf(...location) ?? []);
      const prefix = places.length > 0 ? `${places.join(' or ')}: ` : '';
      throw new Error(`${prefix}${messageOf(error)}`, { cause: error });
    }
  }

  #readAll(): SettingsFile[] {
    return [this.#readUser(), ...this.#readRepository()];
  }
}

/** With the editor's settings, a command works in the editor's home. A pipe cannot be read twice. */
export function homeFor(settingsFile: string | undefined): string {
  const isFile = settingsFile && statSync(settingsFile, { throwIfNoEntry: false })?.isFile();
  const file =
    isFile && !process.env.QUIPU_HOME
      ? SettingsFile.read(path.resolve(settingsFile), { mayBeAbsent: false })
      : undefined;
  return quipuHome(process.env, file?.get(HOME_SETTING));
}

/** A pipe, as in `--settings <(…)`, is empty the second time, so its one reading has to last. */
function rereader(file: string, options: { mayBeAbsent: boolean }): () => SettingsFile {
  const first = SettingsFile.read(file, options);
  const isStream = statSync(file, { throwIfNoEntry: false })?.isFile() === false;
  return () => (isStream ? first : SettingsFile.read(file, options));
}
