import { askUntilTaken } from '../ask-checked';
import type { Located } from '../rooms/conversations';

const QUESTION = {
  title: 'Set Checkpoint',
  placeholder: 'Name',
  prompt: 'You can return the conversation and its files to this point.',
};

/** Asks for a name for the point after a turn, by default the last. One that is refused can be mended. */
export async function setCheckpoint({ room, address }: Located, turn?: string): Promise<void> {
  const client = await room.open();
  await askUntilTaken(QUESTION, (name) =>
    client.run({ type: 'checkpoint', scope: address.scope, name, turn }),
  );
}
