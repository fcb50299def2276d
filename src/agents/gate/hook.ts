// The program that Codex and Copilot run before each call. It passes their message to the Quipu
// that launched them, and prints its answer. On any failure it prints nothing and exits with 1,
// whereupon the script around it prints a denial.
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';

async function main(): Promise<void> {
  const { QUIPU_GATE_ADDRESS: address, QUIPU_GATE_TOKEN: token } = process.env;
  const waitMs = Number(process.env.QUIPU_GATE_WAIT_MS);
  if (!address || !token || !waitMs) {
    throw new Error('The hook was not told how to reach Quipu.');
  }
  setTimeout(fail, waitMs, new Error('Nobody answered in time.')).unref();

  const message = await text(process.stdin);
  const socket = connect(address);
  // The socket stays open, so that Quipu can tell when this process no longer waits.
  socket.write(`${JSON.stringify({ token, message })}\n`);
  const answer = await text(socket);
  if (!answer.endsWith('\n')) {
    throw new Error('Quipu hung up without an answer.');
  }
  process.stdout.write(answer);
}

function fail(error: unknown): never {
  console.error(String(error));
  process.exit(1);
}

main().catch(fail);
