import type { RequestError } from '@agentclientprotocol/sdk';
import { isObject } from '../json';
import type { Obstacle } from '../obstacle';
import type { Exit } from '../process/tree';
import type { Program } from '../program';

/** The newest Node.js that one of the pinned agents requires. */
const AGENTS_NODE = 22;

/** A failure with all that the user needs to reproduce it in a terminal. */
export function processFailure(
  program: Program,
  message: string,
  stderr: string,
  exit?: Exit,
): Obstacle {
  return {
    kind: 'failed',
    message: `${message}${oldNodeHint(stderr)}`,
    command: [program.command, ...program.args].map(quoteIfNeeded).join(' '),
    exit: exit && describeExit(exit),
    stderr: stderr.trim() || undefined,
  };
}

export function describeExit({ code, signal }: Exit): string {
  return signal ? `signal ${signal}` : `exit code ${String(code)}`;
}

/** The message of an ACP error is often only "Internal error", with the cause in its data. */
export function describeRefusal({ message, data }: RequestError): string {
  const cause = isObject(data) ? (data.details ?? data.message) : data;
  return typeof cause === 'string' && !message.includes(cause) ? `${message}: ${cause}` : message;
}

/** Node.js signs an uncaught error with its version. */
function oldNodeHint(stderr: string): string {
  const major = Number(/^Node\.js v(\d+)\./m.exec(stderr)?.[1]);
  const lacksFeature =
    /SyntaxError|ReferenceError|is not a function|ERR_REQUIRE_ESM|ERR_UNKNOWN_BUILTIN_MODULE/;
  return major < AGENTS_NODE && lacksFeature.test(stderr)
    ? ` It ran on Node.js ${major}, which may be too old: put Node.js ${AGENTS_NODE} or newer first on PATH.`
    : '';
}

function quoteIfNeeded(word: string): string {
  return /^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', '\\"')}"`;
}
