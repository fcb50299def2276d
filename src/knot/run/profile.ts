import type { Picker, RunScope } from '../../room/rig/run-scope';
import type { Knot, Profile } from '../format/definitions';
import { readProfile } from '../format/read-rig';
import type { RigParts } from '../parts';

/** A knot's profile as its file says now. Throws if it cannot be used. */
export function currentProfile(
  { definition, standing }: RigParts,
  { profile: ref }: Knot,
): Profile {
  const parsed = readProfile(definition().folder, ref);
  if (!parsed?.value) {
    const fault = parsed?.problems.find(({ severity }) => severity === 'error');
    const trouble = fault ? `is broken at line ${fault.line}: ${fault.message}` : 'not found';
    throw new Error(`agent profile '${ref}' ${trouble}`);
  }
  if (!standing.coversTools(parsed.value.tools)) {
    throw new Error(`agent profile '${ref}' has tools that you have not enabled`);
  }
  return parsed.value;
}

/**
 * Starts the agent with the profile's model and thinking level. A profile without `agent` was
 * written for some other agent, so a model of its that this one lacks is only worth a warning.
 */
export async function applyProfile(
  run: RunScope,
  { ref, agent, provider, model, thinkingLevel }: Profile,
  warn: (message: string) => void,
): Promise<void> {
  const pickers = await run.connect();
  if (model !== undefined) {
    const fault = await choose(run, pickers, 'model', [`${provider ?? ''}/${model}`, model]);
    const message = `The profile "${ref}" asks for the model "${model}", but ${fault ?? ''}.`;
    if (fault !== undefined && agent !== undefined) {
      throw new Error(message);
    }
    if (fault !== undefined) {
      warn(`${message} Its default model runs.`);
    }
  }
  if (thinkingLevel !== undefined) {
    const names = thinkingLevel === 'off' ? ['off', 'none'] : [thinkingLevel];
    // The levels on offer may depend on the model.
    const fault = await choose(run, await run.connect(), 'effort', names);
    if (fault !== undefined) {
      warn(`The profile "${ref}" asks for the thinking level "${thinkingLevel}", but ${fault}.`);
    }
  }
}

/** Answers with what the agent offers instead, if it has none of these. */
async function choose(
  run: RunScope,
  pickers: Picker[],
  kind: Picker['kind'],
  names: string[],
): Promise<string | undefined> {
  const picker = pickers.find((each) => each.kind === kind);
  if (!picker) {
    return 'the agent offers no choice';
  }
  const [choice] = names.flatMap((wanted) =>
    picker.choices.filter(({ value, name }) =>
      [value, name].some((each) => each.toLowerCase() === wanted.toLowerCase()),
    ),
  );
  if (!choice) {
    return `the agent offers ${picker.choices.map(({ value }) => value).join(', ')}`;
  }
  if (choice.value !== picker.current) {
    await run.choose(picker.id, choice.value);
  }
  return undefined;
}
