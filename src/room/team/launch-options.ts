import * as z from 'zod';
import { flagsOf } from '../../agents/launch-options';
import { messageOf } from '../../common/errors';
import type { Log } from '../../common/log';
import type { AgentIdentity } from '../../ledger/agent';
import { agentTypes, parseSetting, type SettingSources } from '../settings';

// For a surface that checks the options as they are typed, and may not import the agent layer.
export { checkLaunchOptions, launchOptionsHint } from '../../agents/launch-options';

const LIMITING = /^--(disallow|disable|max-|extensions|pure)/;
const SETTING = 'quipu.agentOptions';

/** Those for every agent of a type. A mistake stops its start, since one may be a limit on spending. */
export function typeOptions(settings: SettingSources, type: string): string {
  const all = optionsByType(settings);
  const key = `${SETTING}.${type}`;
  const options = parseSetting(z.string(), Object.hasOwn(all, type) ? all[type] : '', key);
  try {
    flagsOf(type, options);
  } catch (error) {
    throw new Error(`The setting ${key} is wrong. ${messageOf(error)}`, { cause: error });
  }
  return options;
}

/** Only a warning, since the setting is for every folder, and another may define the type. */
export function warnOfUnknownTypes(settings: SettingSources, log: Log): void {
  const types = agentTypes(settings).map(({ type }) => type);
  for (const key of Object.keys(optionsByType(settings)).filter((each) => !types.includes(each))) {
    log.warn(
      `Unknown agent type "${key}" in the setting ${SETTING}, so its options are not used. ` +
        `Choose from ${types.join(', ')}.`,
    );
  }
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

function optionsByType({ setting }: SettingSources): Record<string, unknown> {
  return parseSetting(z.record(z.string(), z.unknown()), setting(SETTING) ?? {}, SETTING);
}
