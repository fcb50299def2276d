import { actionNamed } from '../choose-action';
import { refuseOperands, UsageError, type Command, type Invocation } from '../command';
import { check } from './check';
import { run } from './run';
import { skills } from './skills';

interface Action {
  /** Those of the command's options that it takes. */
  flags: string[];
  run: (invocation: Invocation, name: string | undefined) => Promise<void>;
}

const ACTIONS = new Map<string, Action>([
  ['check', { flags: ['json'], run: check }],
  ['run', { flags: ['until-idle', 'yes'], run }],
  ['skills', { flags: ['user', 'replace'], run: skills }],
]);

export const rig: Command = {
  synopsis:
    'check [NAME] [--json] | run [NAME] [--until-idle] [--yes] | skills [--user] [--replace]',
  summary: 'Check the files of a rig, or run its knots as their strands change',
  details:
    'check   Lists the looms, knots and profiles, and each problem with its file and line. It\n' +
    '        runs and writes nothing, and exits with 1 if there is an error.\n' +
    'run     Enables the rig for this room, with the folders and tools that it prints, and runs it\n' +
    '        until interrupted. Each run gives a line on stdout.\n' +
    'skills  Installs the skills that teach agents to make and read rigs, in .agents/skills and\n' +
    '        .claude/skills.\n\n' +
    'NAME is the folder of the rig. The default is the only "*-rig", or else "rig".',
  options: {
    json: { summary: 'check: print all that was understood, as JSON' },
    'until-idle': { summary: 'run: handle what has changed since the last run, then exit' },
    yes: { summary: 'run: allow what runs would ask about, and run many changes at once' },
    user: { summary: 'skills: in your home folder, for all projects' },
    replace: { summary: 'skills: also replace those of which you have another version' },
  },

  async run(invocation) {
    const [verb, name, ...rest] = invocation.operands;
    const action = actionNamed(verb, ACTIONS);
    refuseOperands(rest);
    const stranger = Object.keys(rig.options).find(
      (flag) => invocation.flags.has(flag) && !action.flags.includes(flag),
    );
    if (stranger) {
      throw new UsageError(`--${stranger} is no option of "rig ${verb}".`);
    }
    await action.run(invocation, name);
  },
};
