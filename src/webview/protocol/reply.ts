import { messageOf } from '../../common/errors';

/** What the extension host says to a page's request, on every page. */
export type Reply =
  | { type: 'answer'; id: number; answer: unknown }
  | { type: 'refusal'; id: number; message: string };

export async function replyTo(id: number, carryOut: () => Promise<unknown>): Promise<Reply> {
  try {
    return { type: 'answer', id, answer: await carryOut() };
  } catch (error) {
    return { type: 'refusal', id, message: messageOf(error) };
  }
}
