import { excessOfGlob } from './intricacy';
import { faultInCommandPattern } from './shell/pattern';

/** `Tool` or `Tool(pattern)`. */
export interface Rule {
  /** One of `PATTERN_TOOLS`, an MCP name, or an agent's own name for a tool. */
  tool: string;
  /** Absent when the rule covers every use of the tool. */
  pattern?: string;
}

export class RuleError extends Error {
  /** `tool` is the one that the rule was meant for, if that much is clear. */
  constructor(
    message: string,
    readonly tool?: string,
  ) {
    super(message);
  }
}

const MAX_LENGTH = 2000;

/** The tools that take a pattern, each with the other names that Claude Code's rules use for it. */
const PATTERN_TOOLS = {
  Bash: ['bash'],
  Read: ['read', 'grep', 'glob', 'ls', 'search'],
  Edit: ['edit', 'write', 'multiedit', 'notebookedit'],
  WebFetch: ['webfetch'],
};

export function parseRule(text: string): Rule {
  const [, name = '', rest = ''] = /^([\w.*-]*)\s*(.*)$/s.exec(text.trim()) ?? [];
  const known = patternToolNamed(name);
  const fail = (message: string): never => {
    throw new RuleError(message, known);
  };

  if (text.length > MAX_LENGTH) {
    return fail(`it is longer than ${MAX_LENGTH} characters`);
  }
  if (name === '' || (rest !== '' && !rest.startsWith('('))) {
    return fail('it is not of the form Tool or Tool(pattern)');
  }
  if (rest === '') {
    return { tool: known ?? name };
  }
  if (!rest.endsWith(')')) {
    return fail('it does not end with a closing parenthesis');
  }
  if (!known) {
    return fail(`only ${Object.keys(PATTERN_TOOLS).join(', ')} take a pattern, and not "${name}"`);
  }
  const pattern = rest.slice(1, -1).trim();
  const fault = faultIn(known, pattern);
  return fault ? fail(fault) : { tool: known, pattern };
}

export function patternToolNamed(name: string): string | undefined {
  return Object.entries(PATTERN_TOOLS).find(([, names]) => names.includes(name.toLowerCase()))?.[0];
}

function faultIn(tool: string, pattern: string): string | undefined {
  if (pattern === '') {
    return `its pattern is empty (write just ${tool} to cover every use)`;
  }
  if (tool === 'WebFetch' && !/^(domain:(\*\.)?[^\s/:*]+|domain:\*|\*)$/.test(pattern)) {
    return 'its pattern is not of the form domain:example.com';
  }
  if (tool === 'Read' || tool === 'Edit') {
    return faultInPathPattern(pattern);
  }
  if (tool === 'Bash') {
    return faultInCommandPattern(pattern);
  }
  return undefined;
}

function faultInPathPattern(pattern: string): string | undefined {
  if (pattern.startsWith('!')) {
    return 'a path pattern cannot be negated';
  }
  const excess = excessOfGlob(pattern) ?? excessOfGlob(pattern.replaceAll('\\', '/'));
  return excess && `its pattern ${excess}`;
}
