import path from 'node:path';
import { messageOf } from '../../common/errors';
import type { Parsed, Profile } from './definitions';
import { Frontmatter } from './frontmatter';
import { findAlias, type Alias } from './models';
import { rulesOfTool, TOOL_NAMES } from './tools';

/** What each key is for. */
export const PROFILE_KEYS = {
  name: 'What the profile is called. Knots refer to it by the name of its file.',
  agent: 'The type of agent that runs, such as claude or codex. The default is your own.',
  provider: 'Who serves the model. It only helps to find the model among the agent’s.',
  model: 'One of the models that the agent offers.',
  'model-ref': 'An alias in models.yml, in place of provider and model.',
  'thinking-level': 'How hard the model thinks, if the agent lets one choose.',
  tools: 'The tools that a run may use, and does without asking.',
  timeout: 'The seconds that a run may take over all its attempts. Waiting for you is not counted.',
};

export const THINKING_LEVELS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh'];

const RETIRED = ['system-prompt', 'profile-prompt'];

/** `models` is the text of the rig's `models.yml`, if it has one. */
export function parseProfile(file: string, text: string, models?: string): Parsed<Profile> {
  const matter = new Frontmatter(file, text);
  const { problems, lines, body: prompt } = matter;
  if (!matter.isReadable) {
    return { problems };
  }
  for (const key of matter.keys.filter((each) => RETIRED.includes(each))) {
    const advice = 'Move its text below the frontmatter, where the prompt now is.';
    matter.report('error', key, `"${key}" is retired. ${advice}`);
  }
  const modelRef = matter.text('model-ref');
  const alias = modelRef === undefined ? undefined : aliasOf(matter, modelRef, models);
  const value = {
    ref: path.basename(file, '.md').normalize(),
    file,
    name: matter.required('name'),
    agent: matter.text('agent'),
    provider: alias ? alias.provider : matter.text('provider'),
    model: alias ? alias.model : matter.text('model'),
    modelRef,
    thinkingLevel: levelOf(matter, alias),
    tools: toolsOf(matter),
    timeout: timeoutOf(matter),
    prompt,
    lines,
  };
  matter.requireBody();
  return matter.hasErrors ? { problems } : { value, problems };
}

function aliasOf(matter: Frontmatter, ref: string, models: string | undefined): Alias | undefined {
  try {
    return findAlias(models, ref);
  } catch (error) {
    matter.report('error', 'model-ref', messageOf(error));
    return undefined;
  }
}

function levelOf(matter: Frontmatter, alias: Alias | undefined): string | undefined {
  const own = matter.text('thinking-level');
  const level = (own ?? alias?.['thinking-level'])?.toLowerCase();
  if (level !== undefined && !THINKING_LEVELS.includes(level)) {
    const message = `The thinking level "${level}" is not one of ${THINKING_LEVELS.join(', ')}.`;
    matter.report('error', own === undefined ? 'model-ref' : 'thinking-level', message);
  }
  return level;
}

function toolsOf(matter: Frontmatter): string[] {
  const names = matter.list('tools');
  const rules = names.flatMap((name) => {
    try {
      const found = rulesOfTool(name);
      if (!found) {
        const known = Object.keys(TOOL_NAMES).join(', ');
        matter.report('warning', 'tools', `The tool "${name}" is ignored. Choose from ${known}.`);
      }
      return found ?? [];
    } catch (error) {
      matter.report('error', 'tools', `The tool "${name}" is malformed: ${messageOf(error)}.`);
      return [];
    }
  });
  // An empty list would lift the limit that was meant.
  if (names.length > 0 && rules.length === 0 && !matter.hasErrors) {
    matter.report('error', 'tools', 'None of these tools is known, so a run could do nothing.');
  }
  return [...new Set(rules)];
}

function timeoutOf(matter: Frontmatter): number | undefined {
  const text = matter.text('timeout');
  if (text !== undefined && !/^0*[1-9]\d{0,5}$/.test(text)) {
    matter.report('error', 'timeout', `"timeout" must be whole seconds, and not "${text}".`);
  }
  return text === undefined ? undefined : Number(text);
}
