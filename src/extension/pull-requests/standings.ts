import type { Disposable } from '../../common/emitter';
import { messageOf } from '../../common/errors';
import type { Finding } from '../../room/pull-requests/gh';
import { childEnvironment } from '../environment';

const REFRESH_MS = 60_000;

/** What gh says of some links, kept fresh until this is disposed. */
export class Standings implements Disposable {
  readonly findings = new Map<string, Finding>();
  /** Why some links have no finding. */
  reason: string | undefined;
  isBusy = false;
  #urls: string[] = [];
  #round = new AbortController();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  /** Asks at once if one of them is new. */
  follow(urls: string[]): void {
    const hasNew = urls.some((url) => !this.#urls.includes(url));
    this.#urls = urls;
    if (hasNew) {
      void this.refresh();
    }
  }

  async refresh(): Promise<void> {
    this.dispose();
    this.#round = new AbortController();
    const { signal } = this.#round;
    this.isBusy = true;
    this.onChange();
    const reason = await this.#ask(signal).catch(messageOf);
    if (!signal.aborted) {
      this.reason = reason;
      this.isBusy = false;
      this.#timer = setTimeout(() => void this.refresh(), REFRESH_MS);
      this.onChange();
    }
  }

  dispose(): void {
    this.#round.abort();
    clearTimeout(this.#timer);
  }

  async #ask(signal: AbortSignal): Promise<string | undefined> {
    const { askGh } = await import('../../room/pull-requests/gh');
    const unanswered = new Set(this.#urls);
    const onFinding = (url: string, finding: Finding): void => {
      unanswered.delete(url);
      this.findings.set(url, finding);
      this.onChange();
    };
    const reason = await askGh(this.#urls, { env: childEnvironment(), signal, onFinding });
    signal.throwIfAborted();
    // What was true before gh lost its host must not pass for the present.
    unanswered.forEach((url) => this.findings.delete(url));
    return reason;
  }
}
