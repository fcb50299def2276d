import * as z from 'zod';
import { oneLine } from '../common/text';
import {
  DEFAULT_DENIALS,
  DEFAULT_NAMES,
  POWER_FILES,
  TEAM_TALK,
  type DefaultName,
} from './defaults';
import type { Verdict } from './finding';
import { PRESET_NAMES, stricterPreset, type Preset } from './presets';
import { parseRule, RuleError, type Rule } from './rule';

/** The tool of a rule that covers every call. */
export const ANY_TOOL = '*';

export interface ListedRule extends Rule {
  verdict: Verdict;
  /** The rule and where it comes from, as a finding names it. */
  label: string;
  /** Set on an ask rule that is not the user's: it must not turn a preset's denial into a question. */
  onlyTightens?: boolean;
}

/** All the rules that bind one conversation. */
export interface Policy {
  preset: Preset;
  /** What has chosen the preset, if not the settings. */
  presetLabel?: string;
  /** Set in a guest's turn, where no preset or allow rule lets a read outside the folder pass. */
  isConfined?: boolean;
  rules: ListedRule[];
  /** What is malformed or ignored, as sentences for the owner. */
  problems: string[];
}

export interface PolicySources {
  /** `quipu.permissions` as the user set it, unchecked. An `Error` stands for an unreadable file. */
  user: unknown;
  /** The same from each of the repository's settings. */
  repository: unknown[];
  remembered: { rule: string; scope?: string }[];
}

const USER = 'user settings';
const REPOSITORY = 'the repository’s settings';

/** Every call is held against each rule. */
const MOST_RULES = 5000;

const listSchema = z
  .array(z.unknown())
  .max(MOST_RULES, `It has more than ${MOST_RULES} entries`)
  .default([]);
const settingSchema = z.strictObject({
  preset: z.unknown().optional(),
  allow: listSchema,
  ask: listSchema,
  deny: listSchema,
  withoutDefaults: listSchema,
});

type Setting = z.infer<typeof settingSchema>;

/** Never throws. What cannot be read is reported, and restricts all that it might have. */
export function buildPolicy(sources: PolicySources): Policy {
  const policy: Policy = { preset: 'ask', rules: [], problems: [] };

  const user = readSetting(policy, sources.user, USER);
  policy.preset = readPreset(policy, user, USER) ?? policy.preset;
  for (const verdict of ['deny', 'ask', 'allow'] as const) {
    addRules(policy, verdict, user[verdict], `in ${USER}`);
  }

  for (const raw of sources.repository) {
    tighten(policy, readSetting(policy, raw, REPOSITORY));
  }
  for (const { rule, scope } of sources.remembered) {
    addRules(policy, 'allow', [rule], `remembered for this ${scope ? 'conversation' : 'room'}`);
  }
  addDefaults(policy, user.withoutDefaults);
  return policy;
}

function readSetting(policy: Policy, raw: unknown, source: string): Setting {
  const result = raw instanceof Error ? undefined : settingSchema.safeParse(raw ?? {});
  if (result?.success) {
    return result.data;
  }
  const [issue] = result?.error.issues ?? [];
  const key = ['quipu.permissions', ...(issue?.path ?? [])].join('.');
  const cause = raw instanceof Error ? raw.message : `${issue?.message ?? ''}.`;
  const label = `the unreadable ${key} in ${source}`;
  policy.rules.push({ tool: ANY_TOOL, verdict: 'deny', label });
  policy.problems.push(`Every call is denied until ${key} in ${source} is mended. ${cause}`);
  return settingSchema.parse({});
}

function readPreset(policy: Policy, { preset }: Setting, source: string): Preset | undefined {
  if (preset === undefined || PRESET_NAMES.includes(preset as Preset)) {
    return preset as Preset | undefined;
  }
  policy.problems.push(
    `The preset ${JSON.stringify(preset)} in ${source} is unknown, so "strict" applies. ` +
      `Choose from ${PRESET_NAMES.join(', ')}.`,
  );
  return 'strict';
}

function tighten(policy: Policy, setting: Setting): void {
  const wanted = readPreset(policy, setting, REPOSITORY) ?? policy.preset;
  policy.preset = stricterPreset(policy.preset, wanted);
  addRules(policy, 'deny', setting.deny, `in ${REPOSITORY}`);
  addRules(policy, 'ask', setting.ask, `in ${REPOSITORY}`, { onlyTightens: true });

  const ignored = [
    wanted !== policy.preset && `the preset "${wanted}"`,
    setting.allow.length > 0 && 'the allow list',
    setting.withoutDefaults.length > 0 && 'withoutDefaults',
  ].filter(Boolean);
  if (ignored.length > 0) {
    policy.problems.push(
      `A repository can only tighten permissions, so Quipu ignores ${ignored.join(' and ')} in ` +
        'its settings.',
    );
  }
}

function addRules(
  policy: Policy,
  verdict: Verdict,
  texts: unknown[],
  origin: string,
  { onlyTightens = false } = {},
): void {
  for (const text of texts) {
    try {
      if (typeof text !== 'string') {
        throw new RuleError('it is not a string');
      }
      const label = `${text.trim()} ${origin}`;
      policy.rules.push({ ...parseRule(text), verdict, label, onlyTightens });
    } catch (error) {
      failClosed(
        policy,
        verdict,
        `${oneLine(JSON.stringify(text ?? null))} ${origin}`,
        error as RuleError,
      );
    }
  }
}

function failClosed(policy: Policy, verdict: Verdict, shown: string, error: RuleError): void {
  const covered = error.tool ? `every ${error.tool} call` : 'every call';
  const consequence = {
    allow: 'it allows nothing',
    ask: `${covered} asks`,
    deny: `${covered} is denied`,
  }[verdict];
  policy.problems.push(
    `The ${verdict} rule ${shown} is malformed: ${error.message}. Until it is mended, ${consequence}.`,
  );
  if (verdict !== 'allow') {
    const label = `the malformed rule ${shown}`;
    policy.rules.push({ tool: error.tool ?? ANY_TOOL, verdict, label, onlyTightens: true });
  }
}

function addDefaults(policy: Policy, removed: unknown[]): void {
  for (const name of removed.filter((each) => !DEFAULT_NAMES.includes(each as DefaultName))) {
    policy.problems.push(
      `withoutDefaults in ${USER} names ${JSON.stringify(name)}, which removes nothing. ` +
        `Choose from ${DEFAULT_NAMES.join(', ')}.`,
    );
  }
  for (const name of DEFAULT_NAMES.filter((each) => !removed.includes(each))) {
    for (const rule of DEFAULT_DENIALS[name]) {
      policy.rules.push({ ...rule, verdict: 'deny', label: `${spell(rule)}, default "${name}"` });
    }
  }
  for (const rule of POWER_FILES) {
    const label = `${spell(rule)}, always asked because such files grant power`;
    policy.rules.push({ ...rule, verdict: 'ask', label, onlyTightens: true });
  }
  for (const rule of TEAM_TALK) {
    policy.rules.push({ ...rule, verdict: 'allow', label: `${rule.tool}, allowed by default` });
  }
}

function spell({ tool, pattern = '' }: Rule): string {
  return `${tool}(${pattern})`;
}
