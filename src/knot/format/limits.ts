import type { YAMLError } from 'yaml';

/** A quarter of a million tokens, which is more than an agent can be prompted with. */
export const MOST_FILE_MB = 1;

/** Room for a thousand tools or aliases. The parser takes quadratic time in the number of keys. */
export const MOST_YAML_LENGTH = 64_000;

export const YAML_TOO_LONG = `is longer than ${MOST_YAML_LENGTH.toLocaleString('en')} characters`;

/** The parser reports an overflow of its stack in the words of the engine. */
export function causeOf({ code, message }: YAMLError): string {
  return code === 'RESOURCE_EXHAUSTION' ? 'it is nested too deeply' : message;
}
