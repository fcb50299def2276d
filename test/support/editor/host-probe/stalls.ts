const TICK_MS = 2;

export interface Stall {
  /** The longest wait of a timer, which a busy machine adds to. */
  ms: number;
  /** The most processor time that the host's thread used between two ticks. */
  busyMs: number;
}

/** Sees how long the event loop keeps any other extension waiting. */
export class StallWatch {
  #longest: Stall = { ms: 0, busyMs: 0 };
  #last = clocks();

  constructor() {
    setInterval(() => this.#tick(), TICK_MS);
  }

  /** Since this was last asked. */
  takeLongest(): Stall {
    this.#tick();
    const longest = this.#longest;
    this.#longest = { ms: 0, busyMs: 0 };
    return longest;
  }

  #tick(): void {
    const now = clocks();
    this.#longest = {
      ms: Math.max(this.#longest.ms, now.ms - this.#last.ms),
      busyMs: Math.max(this.#longest.busyMs, now.busyMs - this.#last.busyMs),
    };
    this.#last = now;
  }
}

function clocks(): Stall {
  // Before Node 22.19 there is only the figure of the whole process, with its workers.
  const { threadCpuUsage } = process as { threadCpuUsage?: () => NodeJS.CpuUsage };
  const { user, system } = threadCpuUsage?.() ?? process.cpuUsage();
  return { ms: performance.now(), busyMs: (user + system) / 1000 };
}
