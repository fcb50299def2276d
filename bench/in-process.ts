import { Session } from 'node:inspector/promises';
import { saveProfile, type Options } from './options';
import { describe, type Figure } from './report';

type Measurement = (runs: number) => AsyncGenerator<Figure>;

/** Prints the figures of measurements whose room is in this process. */
export async function measureAll(options: Options<Measurement>): Promise<void> {
  for (const [name, measure] of options.chosen) {
    const stopProfiling = options.isProfiling ? await profile(name) : undefined;
    for await (const figure of measure(options.runs)) {
      console.log(describe(figure));
    }
    await stopProfiling?.();
  }
}

async function profile(name: string): Promise<() => Promise<void>> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  return async () => {
    await saveProfile(name, (await session.post('Profiler.stop')).profile);
    session.disconnect();
  };
}
