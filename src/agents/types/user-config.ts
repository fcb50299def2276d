import { parse, type ParseError } from 'jsonc-parser';
import { isObject } from '../json';
import { AgentError } from '../obstacle';

/** The configuration that the user already passes in a variable, which a gate must add to. */
export function userConfig(env: NodeJS.ProcessEnv, variable: string): Record<string, unknown> {
  const text = env[variable]?.trim();
  if (!text) {
    return {};
  }
  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0 || !isObject(config)) {
    const message = `The environment variable ${variable} must hold a JSON object, so that Quipu can add its gate to it.`;
    throw new AgentError({ kind: 'failed', message });
  }
  return config;
}

export function section(config: Record<string, unknown>, key: string): Record<string, unknown> {
  const value = config[key];
  return isObject(value) ? value : {};
}
