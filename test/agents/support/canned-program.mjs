// See canned-agent.ts.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import readline from 'node:readline';

const [file, ...args] = process.argv.slice(2);
const answers = JSON.parse(readFileSync(file, 'utf8'));
const send = (...messages) => {
  const lines = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  process.stdout.write(lines.join(''));
};

writeFileSync('launch.json', JSON.stringify({ args, env: process.env }));

readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  if (id === undefined || method === undefined) {
    return;
  }
  const { before = [], after = [], ...answer } = answers[method];
  before.forEach((message) => send(message));
  if (Object.keys(answer).length === 0) {
    process.exit(1);
  }
  send({ id, ...answer }, ...after);
});
