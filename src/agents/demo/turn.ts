import type { PlanEntry, SessionUpdate } from '@agentclientprotocol/sdk';
import { describe, perform } from './action';
import { call } from './call';
import type { Choices } from './controls';
import { isSample, sampleScript } from './sample-script';
import { STEPS, type Script } from './script';
import type { Session } from './session';
import { tourScript } from './tour-script';
import type { Voice } from './voice';

const GREETING =
  "I am Quipu's **scripted demo agent**. There is no model behind me, so I do the same whatever " +
  'you type, but my edits and commands are real.';
const RESUMING = 'My script was interrupted, so I am going on with the step that was waiting.';
const PLANNED = 'That is my plan. Choose the mode **Act** and send any message to carry it out.';
const DENIED = 'You denied that, so I did not do it. Send any message to start my script again.';
const FAILED = 'That did not work, so my script ends here. Send any message to start it again.';

const NO_STEP = -1;

/** Plays the folder's script, from the start or from the call that an earlier turn left open. */
export async function playTurn(
  session: Session,
  choices: Choices,
  voice: Voice,
  stopped: AbortSignal,
): Promise<void> {
  const { folder, pending } = session;
  const script = (await isSample(folder)) ? sampleScript(folder) : tourScript(folder);
  if (!pending) {
    await voice.say(GREETING);
  }
  if (!pending && choices.thinks) {
    await voice.think(script.thought);
  }
  if (choices.onlyPlans) {
    await voice.report(planOf(script, NO_STEP));
    return voice.say(PLANNED);
  }

  for (const step of STEPS.slice(pending ? STEPS.indexOf(pending.kind) : 0)) {
    await voice.report(planOf(script, STEPS.indexOf(step)));
    const { words, action } =
      step === pending?.kind
        ? { words: RESUMING, action: pending }
        : await script.steps[step].move();
    await session.setPending(action);
    await voice.say(words);
    const result =
      action &&
      (await call(describe(action), () => perform(action, folder, stopped), voice, stopped));
    if (result === 'cancelled') {
      return;
    }
    await session.setPending(undefined);
    if (result === 'denied') {
      return voice.say(DENIED);
    }
    if (result && step === 'execute') {
      await voice.report(planOf(script, STEPS.length));
      return voice.say(script.closing(result));
    }
    if (result?.ok === false) {
      return voice.say(FAILED);
    }
  }
}

function planOf(script: Script, current: number): SessionUpdate {
  const entries = STEPS.map((step, index): PlanEntry => {
    const notDone = index === current ? 'in_progress' : 'pending';
    return {
      content: script.steps[step].title,
      priority: 'medium',
      status: index < current ? 'completed' : notDone,
    };
  });
  return { sessionUpdate: 'plan', entries };
}
