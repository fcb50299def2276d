import type { UncheckedRequest } from '../../../webview/protocol';
import { failedRunIn } from '../../rig/rigs';
import { commandFromPanel } from './command';
import { fileHandlers } from './files';
import type { RequestContext } from './handler';
import { readingHandlers } from './reading';
import { rewindHandlers } from './rewind';
import { signIn } from './sign-in';
import { writingHandlers } from './writing';

type Handler = (request: UncheckedRequest, context: RequestContext) => Promise<unknown>;

const EDITOR_HANDLERS = new Map(
  Object.entries({ ...readingHandlers, ...writingHandlers, ...fileHandlers, ...rewindHandlers }),
);

/** Carries out what a panel asks of the editor or of its room. */
export async function answerRequest(
  request: UncheckedRequest,
  context: RequestContext,
): Promise<unknown> {
  const handler = EDITOR_HANDLERS.get(request.type) as Handler | undefined;
  if (handler) {
    return handler(request, context);
  }
  const command = commandFromPanel(request);
  if (command.type === 'signIn') {
    return signIn(context.room, command.scope, command.method);
  }
  const client = await context.room.open();
  const run = command.type === 'retry' ? failedRunIn(context.room, command.scope) : undefined;
  // Another turn in its conversation would give neither a tie-off nor a commit.
  return run ? client.run({ type: 'retryRun', id: run.id }) : client.run(command);
}
