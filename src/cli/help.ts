import { COMMON_OPTIONS } from './arguments';
import type { Command, Option } from './command';

export function overallHelp(commands: Map<string, Command>): string {
  return [
    'Usage: quipu COMMAND [OPTIONS]',
    'Runs coding agents under your approval, and keeps one causal record of all they did.',
    table(
      'Commands',
      [...commands].map(([name, { summary }]) => [name, summary]),
    ),
    optionTable(COMMON_OPTIONS),
    'The room is the nearest known one that encloses the current folder, else that folder.\n' +
      'Its data is kept in QUIPU_HOME, by default ~/.quipu.',
    'Run "quipu COMMAND --help" for more about a command.',
  ].join('\n\n');
}

export function commandHelp(name: string, command: Command): string {
  return [
    `Usage: quipu ${name} ${command.synopsis}`.trimEnd(),
    `${command.summary}.`,
    command.details,
    optionTable({ ...command.options, ...COMMON_OPTIONS }),
  ].join('\n\n');
}

function optionTable(options: Record<string, Option>): string {
  const rows = Object.entries(options).map(
    ([name, { short, value, summary }]): [string, string] => [
      `${short ? `-${short},` : '   '} --${name} ${value ?? ''}`.trimEnd(),
      summary,
    ],
  );
  return table('Options', rows);
}

function table(title: string, rows: [string, string][]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return [`${title}:`, ...rows.map(([term, text]) => `  ${term.padEnd(width)}  ${text}`)].join(
    '\n',
  );
}
