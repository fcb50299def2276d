import { loadInSteps } from '../load-in-steps';

/** For the editor: the code of a room, with the heaviest of what it is made of loaded first. */
export async function loadRoom(): Promise<typeof import('./shared-room')> {
  await loadInSteps(
    () => import('../settings'),
    () => import('../../ledger/record'),
    () => import('../commands'),
    () => import('../../ledger/files/weave'),
    () => import('../../policy/shell/programs/git'),
    () => import('../../agents/acp/client'),
    () => import('../turn/turn'),
    () => import('../conversations'),
    () => import('../handlers'),
  );
  return import('./shared-room');
}
