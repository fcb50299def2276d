import { flagsOf } from '../../agents/launch-options';
import type { AgentIdentity } from '../../ledger/agent';

// For a surface that checks the options as they are typed, and may not import the agent layer.
export { checkLaunchOptions, launchOptionsHint } from '../../agents/launch-options';

const LIMITING = /^--(disallow|disable|max-|extensions|pure)/;

/** Those of an agent that another creates, which must not shed the limits of its creator. */
export function inheritedOptions(creator: AgentIdentity, type: string): string | undefined {
  if (type === creator.type) {
    return creator.options;
  }
  const limit = flagsOf(creator.type, creator.options ?? '').find(({ name }) =>
    LIMITING.test(name),
  );
  if (limit) {
    throw new Error(`You run with ${limit.name}, so you can only create agents of your own type.`);
  }
  return undefined;
}
