import * as z from 'zod';
import { flagsOf } from '../../agents/launch-options';
import { messageOf } from '../../common/errors';
import type { AgentIdentity } from '../../ledger/agent';
import { parseSetting, type SettingSources } from '../settings';

// For a surface that checks the options as they are typed, and may not import the agent layer.
export { checkLaunchOptions, launchOptionsHint } from '../../agents/launch-options';

const LIMITING = /^--(disallow|disable|max-|extensions|pure)/;
const SETTING = 'quipu.agentOptions';

/** Those for every agent of a type. A mistake stops its start, since one may be a limit on spending. */
export function typeOptions({ setting }: SettingSources, type: string): string {
  const all = parseSetting(z.record(z.string(), z.unknown()), setting(SETTING) ?? {}, SETTING);
  const key = `${SETTING}.${type}`;
  const options = parseSetting(z.string(), Object.hasOwn(all, type) ? all[type] : '', key);
  try {
    flagsOf(type, options);
  } catch (error) {
    throw new Error(`The setting ${key} is wrong. ${messageOf(error)}`, { cause: error });
  }
  return options;
}

/** Those of an agent that another creates, which must not shed the limits of its creator. */
export function inheritedOptions(
  settings: SettingSources,
  creator: AgentIdentity,
  type: string,
): string | undefined {
  if (type === creator.type) {
    return creator.options;
  }
  const limit = [typeOptions(settings, creator.type), creator.options ?? '']
    .flatMap((options) => flagsOf(creator.type, options))
    .find(({ name }) => LIMITING.test(name));
  if (limit) {
    throw new Error(`You run with ${limit.name}, so you can only create agents of your own type.`);
  }
  return undefined;
}
