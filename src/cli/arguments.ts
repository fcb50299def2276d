import { parseArgs, type ParseArgsConfig } from 'node:util';
import { UsageError, type Command, type Invocation, type Option } from './command';

export const COMMON_OPTIONS: Record<string, Option> = {
  settings: { value: 'FILE', summary: 'Read settings from FILE, not settings.json in QUIPU_HOME' },
  trace: { summary: 'Show the ACP traffic and the log on stderr' },
  help: { short: 'h', summary: 'Show help' },
  version: { summary: 'Show the version' },
};

export type Arguments = Pick<Invocation, 'flags' | 'values' | 'operands'>;

/** The first argument that is neither a common option nor the value of one. */
export function commandNameIn(args: string[]): string | undefined {
  return tokensOf(args, COMMON_OPTIONS).find((token) => token.kind === 'positional')?.value;
}

/** The command's own name is not among the operands. */
export function parseArguments(args: string[], command: Command | undefined): Arguments {
  const options = { ...COMMON_OPTIONS, ...command?.options };
  const parsed: Arguments = { flags: new Set(), values: new Map(), operands: [] };
  for (const token of tokensOf(args, options)) {
    if (token.kind === 'positional') {
      parsed.operands.push(token.value);
    } else if (token.kind === 'option') {
      const { name, rawName, value, inlineValue } = token;
      const option = Object.hasOwn(options, name) ? options[name] : undefined;
      if (!option) {
        throw new UsageError(
          `Unknown option ${rawName}. Put -- before text that starts with a dash.`,
        );
      } else if (option.value) {
        if (!value || (!inlineValue && value.startsWith('-'))) {
          throw new UsageError(`${rawName} needs a value: ${rawName} ${option.value}.`);
        }
        parsed.values.set(name, value);
      } else if (value === undefined) {
        parsed.flags.add(name);
      } else {
        throw new UsageError(`${rawName} takes no value.`);
      }
    }
  }
  parsed.operands.shift();
  return parsed;
}

type Token = NonNullable<ReturnType<typeof parseArgs<ParseArgsConfig>>['tokens']>[number];

/** Not strict, because Node's own complaints speak to programmers. */
function tokensOf(args: string[], options: Record<string, Option>): Token[] {
  const config: ParseArgsConfig['options'] = {};
  for (const [name, { value, short }] of Object.entries(options)) {
    config[name] = { type: value ? 'string' : 'boolean', ...(short && { short }) };
  }
  return parseArgs({ args, options: config, strict: false, tokens: true }).tokens;
}
