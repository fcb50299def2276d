import type { ToolRow } from '../../../src/ledger/folds/rows';
import { until, type Chat } from '../room';

/**
 * Sends a prompt, allows all that it asks for, and answers with its calls. `whileAsking` runs while
 * the first request is open.
 */
export async function approving(
  chat: Chat,
  prompt: string,
  whileAsking = () => {},
): Promise<ToolRow[]> {
  const before = chat.tools.length;
  const turn = await chat.send(prompt);
  const hasEnded = () => chat.endings.some((ending) => ending.turn === turn);
  const answered = new Set<string>();
  const openRequest = () => chat.view.approvals.find(({ id }) => !answered.has(id));

  while (!hasEnded()) {
    await until(() => openRequest() ?? hasEnded());
    const request = openRequest();
    if (request) {
      if (answered.size === 0) {
        whileAsking();
      }
      answered.add(request.id);
      await chat.settle(request.id, 'allow');
    }
  }
  return chat.tools.slice(before).filter(({ call }) => call.kind !== 'internal');
}
