import { client, methods } from '@agentclientprotocol/sdk';
import type { Subagents } from '../inspect/subagents';
import type { Meter } from '../turn/meter';
import type { TurnSlot } from '../turn/turn-slot';
import type { Client } from './agent-process';
import type { SessionControls } from './session-controls';

/** Who hears what an agent says and asks. */
export function clientOf(
  slot: TurnSlot,
  controls: SessionControls,
  meter: Meter,
  subagents: Subagents,
): Client {
  const app = client({ name: 'quipu' })
    .onRequest(methods.client.session.requestPermission, ({ params, signal }) =>
      slot.onRequest(params, signal),
    )
    .onRequest(
      methods.client.elicitation.create,
      // Unparsed, because the SDK would refuse a whole form over one field.
      (params: unknown) => params,
      ({ params, signal }) => slot.onForm(params, signal),
    );
  return {
    app,
    onUpdate: (update) => {
      slot.onUpdate(update);
      controls.onUpdate(update);
      meter.onUpdate(update);
      subagents.onUpdate(update);
    },
  };
}
