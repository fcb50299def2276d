import { confirm } from '../confirm';
import { choosePartner } from '../new-conversation';
import type { Panels } from '../panel/panels';
import type { Located } from '../rooms/conversations';
import { showError } from '../show-error';
import { bringToRest } from './pause';

/** Goes on in a new conversation with another agent, once the user has seen what it will be told. */
export async function handOver(located: Located, panels: Panels): Promise<void> {
  const { room, agent, address } = located;
  const placeHolder = `Who should take over from ${agent.name}?`;
  const partner = await choosePartner(room, { placeHolder, except: agent.id });
  if (!partner || !(await bringToRest(located))) {
    return;
  }
  const client = await room.open();
  const { size, budget, leftOut } = await client.run({
    type: 'previewHandOver',
    scope: address.scope,
  });
  const isAgreed = await confirm(
    `Hand this conversation over to ${partner.name}?`,
    'Hand Over',
    `With your next message, ${partner.name} is told of the messages, replies and calls so far: ` +
      `${size.toLocaleString('en')} of at most ${budget.toLocaleString('en')} characters.`,
    leftOut,
    `The conversation with ${agent.name} stays as it is.`,
  );
  if (!isAgreed) {
    return;
  }
  const { scope } = await client.run({
    type: 'handOver',
    scope: address.scope,
    agent: partner.agent,
    agentType: partner.agentType,
  });
  // The agent starts while the user writes; the panel shows how that goes.
  client.run({ type: 'start', scope }).catch(showError);
  await panels.show({ room: room.id, scope });
}
