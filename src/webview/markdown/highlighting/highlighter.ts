import { Serial } from '../../../common/serial';
import type { Job, Outcome, Token } from './job';

const jobs = new Serial();
let started: Promise<Worker> | undefined;

/** Answers with nothing if the job was abandoned before its turn. The first job starts the worker. */
export function highlight(job: Job, abandoned: AbortSignal): Promise<Token[] | undefined> {
  return jobs.run(async () => {
    const worker = await (started ??= startWorker());
    return abandoned.aborted ? undefined : run(worker, job);
  });
}

/** A webview's files come from another origin, from which no worker may start. */
async function startWorker(): Promise<Worker> {
  const response = await fetch(new URL('highlighter.js', document.documentElement.dataset.dist));
  if (!response.ok) {
    throw new Error(`The highlighter could not be loaded: ${response.status}`);
  }
  return new Worker(URL.createObjectURL(await response.blob()));
}

function run(worker: Worker, job: Job): Promise<Token[]> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data: outcome }: MessageEvent<Outcome>) =>
      'tokens' in outcome ? resolve(outcome.tokens) : reject(new Error(outcome.fault));
    worker.onerror = ({ message }) => reject(new Error(`The highlighter failed: ${message}`));
    worker.postMessage(job);
  });
}
