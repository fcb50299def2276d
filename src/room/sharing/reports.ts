import * as z from 'zod';
import type { Log } from '../../common/log';
import { exactLine, oneLine } from '../../common/text';
import { CacheWriter, readCache } from './files';
import type { Refusal } from './protocol';
import type { Report, SharingView } from './views';

/** Anyone who can write to the database can add bad rows without end. */
const MOST_KEPT = 50;
const MOST_LOGGED = 200;

const savedSchema = z.object({
  reports: z.array(z.object({ hash: z.string(), text: z.string(), time: z.number() })),
  moreReports: z.number(),
});

export type ReportList = Pick<SharingView, 'reports' | 'moreReports'>;

const NONE: ReportList = { reports: [], moreReports: 0 };

export async function readReports(file: string): Promise<ReportList> {
  return (await readCache(file, savedSchema)) ?? NONE;
}

/** What could not travel. It stays out of the ledger, which a forger must not be able to fill. */
export class Reports {
  #list = NONE;
  #logged = 0;
  readonly #writer: CacheWriter;

  constructor(
    private readonly file: string,
    private readonly log: Log,
  ) {
    this.#writer = new CacheWriter(file, () => this.#list, log);
  }

  get list(): ReportList {
    return this.#list;
  }

  async load(): Promise<void> {
    this.#list = await readReports(this.file);
  }

  /** `held` are the hashes of which this machine has the true record. */
  refused(refusals: Refusal[], held: Set<string>): Promise<void> {
    return this.#add(
      refusals.map(({ hash, fault }) => {
        const claim = exactLine(hash);
        const outcome = held.has(hash) ? 'The copy here is unchanged.' : 'It was not stored.';
        return {
          hash: claim,
          text: `The database’s row ${claim} ${exactLine(oneLine(fault))}. ${outcome}`,
        };
      }),
    );
  }

  tooLarge(hashes: string[]): Promise<void> {
    return this.#add(
      hashes.map((hash) => ({
        hash,
        text: `Record ${hash} is too large to share. It stays here.`,
      })),
    );
  }

  dismiss(): Promise<void> {
    this.#list = NONE;
    return this.#writer.save();
  }

  async #add(found: Omit<Report, 'time'>[]): Promise<void> {
    const { reports, moreReports } = this.#list;
    const fresh = found.filter(({ text }) => !reports.some((report) => report.text === text));
    if (fresh.length === 0) {
      return;
    }
    fresh.forEach(({ text }) => this.#warn(text));
    const all = [...reports, ...fresh.map((report) => ({ ...report, time: Date.now() }))];
    const kept = all.slice(-MOST_KEPT);
    this.#list = { reports: kept, moreReports: moreReports + all.length - kept.length };
    await this.#writer.save();
  }

  #warn(text: string): void {
    if (++this.#logged <= MOST_LOGGED) {
      this.log.warn(text);
    } else if (this.#logged === MOST_LOGGED + 1) {
      this.log.warn('More rows are being refused. "quipu team" lists the latest.');
    }
  }
}
