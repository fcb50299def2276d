// The highlighter's thread. Compiling a grammar takes long enough to freeze a page.
import { messageOf } from '../../../common/errors';
import type { Job, Outcome } from './job';
import { tokenize } from './tokenize';

function answer(outcome: Outcome): void {
  self.postMessage(outcome);
}

self.addEventListener('message', ({ data: job }: MessageEvent<Job>) => {
  tokenize(job).then(
    (tokens) => answer({ tokens }),
    (error: unknown) => answer({ fault: messageOf(error) }),
  );
});
