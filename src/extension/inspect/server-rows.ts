import { counted } from '../../common/counted';
import { TOOL_SERVER } from '../../policy/defaults';
import type { OwnServerState, ServerView, ToolList } from '../../room/inspect/commands';
import type { Monitor } from './monitor';
import { clip, noteRow, type Row } from './row';
import { tally } from './words';

const SUMMARY_LENGTH = 200;

interface Look {
  word: string;
  meaning: string;
  icon: Row['icon'];
}

const OFF = { id: 'circle-slash', color: 'descriptionForeground' };
const FAILED = { id: 'warning', color: 'list.warningForeground' };

const LOOKS: Record<OwnServerState | ServerView['state'], Look> = {
  connected: {
    word: 'connected',
    meaning: 'Quipu’s own tools. The agent has connected to them.',
    icon: { id: 'plug', color: 'testing.iconPassed' },
  },
  offered: {
    word: 'not connected',
    meaning: 'Quipu’s own tools. The agent is offered them whenever it starts.',
    icon: { id: 'plug' },
  },
  unsupported: {
    word: 'unavailable',
    meaning: 'Quipu’s own tools. This agent cannot use them here.',
    icon: OFF,
  },
  configured: {
    word: 'configured',
    meaning: 'In the agent’s configuration. The agent does not say whether it has connected.',
    icon: { id: 'plug' },
  },
  disabled: { word: 'disabled', meaning: 'Turned off in the agent’s configuration.', icon: OFF },
  unapproved: {
    word: 'not approved',
    meaning: 'The agent’s configuration does not allow it.',
    icon: OFF,
  },
};

export function serverSection(id: string, monitor: Monitor, own: OwnServerState | undefined): Row {
  const section = { id, label: 'MCP Servers', subject: { kind: 'section' as const } };
  if (!own) {
    return { ...section, description: 'unavailable', tooltip: 'A shell has none.', children: [] };
  }
  const { servers = [], trouble } = monitor.servers ?? {};
  const rows = [
    serverRow(`${id}/own`, TOOL_SERVER, LOOKS[own], monitor),
    ...servers.map(({ name, state, transport, places, version }) => {
      const look = LOOKS[state];
      const meaning = [look.meaning, '', ...(transport ? [transport] : []), ...places].join('\n');
      return serverRow(`${id}/${version}`, name, { ...look, meaning }, monitor);
    }),
    ...(trouble === undefined ? [] : [noteRow(id, trouble)]),
    ...(monitor.servers ? [] : [noteRow(id, 'Looking for others…', 'loading~spin')]),
  ];
  const states = [own, ...servers.map(({ state }) => state)];
  const description = tally(states.map((state) => LOOKS[state].word));
  return { ...section, description, children: rows };
}

function serverRow(id: string, name: string, { word, meaning, icon }: Look, monitor: Monitor): Row {
  const list = monitor.toolsOf(name)?.list;
  return {
    id,
    label: name,
    description: [word, ...findingOf(list)].join(' · '),
    tooltip: `${name}\n\n${meaning}`,
    icon: list?.outcome === 'failed' ? FAILED : icon,
    subject: { kind: 'server', name },
    children: toolRows(id, name, list),
  };
}

function findingOf(list: ToolList | undefined): string[] {
  if (list?.outcome === 'listed') {
    return [counted(list.tools.length, 'tool')];
  }
  if (list?.outcome === 'failed') {
    return ['failed'];
  }
  return list?.outcome === 'needsSignIn' ? ['needs sign-in'] : [];
}

function toolRows(id: string, server: string, list: ToolList | undefined): Row[] {
  switch (list?.outcome) {
    case undefined:
      return [noteRow(id, 'Listing its tools…', 'loading~spin')];
    case 'listed':
      return list.tools.map(({ name, description = '' }, index) => ({
        id: `${id}/${index}`,
        label: name,
        description: clip(description.trim().replace(/\s+/g, ' '), SUMMARY_LENGTH),
        tooltip: `${name}\n\n${clip(description)}`.trim(),
        icon: { id: 'tools' },
      }));
    case 'needsSignIn':
      return [noteRow(id, 'Needs sign-in. Quipu asks without credentials.', 'key')];
    case 'notContacted':
      return [noteRow(id, list.reason)];
    case 'failed':
      return [noteRow(id, clip(list.reason.replace(/\s+/g, ' ')), 'warning')];
    case 'needsConsent': {
      const label =
        list.action === 'run' ? 'Run It to List Its Tools...' : 'Ask It for Its Tools...';
      return [
        {
          ...noteRow(id, label, 'workspace-unknown'),
          description: 'from this repository',
          command: { command: 'quipu.inspect.reviewServer', title: label, arguments: [server] },
        },
      ];
    }
  }
}
