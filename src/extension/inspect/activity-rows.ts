import { counted } from '../../common/counted';
import type { ListedProcess, Subagent } from '../../room/inspect/commands';
import { clip, type Row } from './row';
import { describeElapsed, programOf, shortCommand, tally } from './words';

const LABEL_LENGTH = 30;
const NOTHING = 'none running';

const SUBAGENT_LOOKS: Record<Subagent['state'], { word: string; icon: Row['icon'] }> = {
  running: { word: 'running', icon: { id: 'play-circle', color: 'charts.blue' } },
  detached: { word: 'in the background', icon: { id: 'debug-step-out' } },
  finished: { word: 'finished', icon: { id: 'pass', color: 'testing.iconPassed' } },
  failed: { word: 'failed', icon: { id: 'error', color: 'testing.iconFailed' } },
};

/** A section gives counts while it is open, and names what is running while it is not. */
export function subagentSection(id: string, all: Subagent[] | undefined, isOpen: boolean): Row {
  const section = { id, label: 'Subagents', subject: { kind: 'section' as const } };
  if (!all) {
    const tooltip = 'This type of agent does not report its subagents.';
    return { ...section, description: 'unavailable', tooltip, children: [] };
  }
  const running = all.filter(({ endedAt }) => endedAt === undefined);
  const summary = isOpen
    ? tally(all.map(({ state }) => SUBAGENT_LOOKS[state].word))
    : namesOf(running.map(({ kind }) => kind));
  const children = all.map((subagent) => subagentRow(id, subagent));
  return { ...section, description: summary || NOTHING, children };
}

export function processSection(id: string, all: ListedProcess[], isOpen: boolean): Row {
  const commands = all.filter(({ isHelper }) => !isHelper);
  const helpers = all.filter(({ isHelper }) => isHelper);
  const counts = [
    ...(commands.length > 0 ? [`${commands.length} running`] : []),
    ...(helpers.length > 0 ? [counted(helpers.length, 'helper')] : []),
  ];
  const summary = isOpen
    ? counts.join(', ')
    : namesOf([...commands, ...helpers].map(({ commandLine }) => programOf(commandLine)));
  return {
    id,
    label: 'Processes',
    description: summary || NOTHING,
    subject: { kind: 'section' },
    children: inFamilyOrder(all, undefined).map((process) => processRow(id, process)),
  };
}

function subagentRow(section: string, subagent: Subagent): Row {
  const { id, kind, task, state, startedAt, endedAt = Date.now() } = subagent;
  const { word, icon } = SUBAGENT_LOOKS[state];
  const description = [kind, describeElapsed(endedAt - startedAt), word].join(' · ');
  return {
    id: `${section}/${id}`,
    label: clip(task || kind, LABEL_LENGTH),
    description,
    tooltip: `${clip(task)}\n\n${description}`.trim(),
    icon,
    subject: { kind: 'subagent', subagent },
  };
}

function processRow(section: string, listed: ListedProcess): Row {
  const { pid, started, startedAt, parent, commandLine, isForeground, isHelper } = listed;
  const ground = isForeground === undefined ? [] : [isForeground ? 'foreground' : 'background'];
  const facts = [
    parent === undefined ? `Process ${pid}` : `Process ${pid}, started by ${parent}`,
    ...(isHelper ? ['A helper or MCP server of the agent'] : []),
  ];
  return {
    id: `${section}/${pid}-${started}`,
    label: clip(shortCommand(commandLine), LABEL_LENGTH),
    description: [describeElapsed(Date.now() - startedAt), pid, ...ground].join(' · '),
    tooltip: [clip(commandLine), '', ...facts].join('\n'),
    icon: isHelper ? { id: 'gear', color: 'descriptionForeground' } : { id: 'terminal' },
    subject: { kind: 'process', process: listed },
  };
}

/** Each process, followed by those that it started. */
function inFamilyOrder(all: ListedProcess[], parent: number | undefined): ListedProcess[] {
  return all
    .filter((each) => each.parent === parent)
    .flatMap((each) => [each, ...inFamilyOrder(all, each.pid)]);
}

function namesOf(names: string[]): string {
  return [...new Set(names)].join(', ');
}
