import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';

const OPEN = {
  isDraft: false,
  mergeable: 'MERGEABLE',
  mergedAt: null,
  state: 'OPEN',
  statusCheckRollup: [],
  title: 'Untitled',
};

const [folder, noun, verb, link, , fields] = process.argv.slice(2);
const world = JSON.parse(readFileSync(path.join(folder, 'world.json'), 'utf8'));
const commands = { 'auth status': showStatus, 'pr view': showPullRequest, 'pr create': create };
commands[`${noun} ${verb}`]();

function showStatus() {
  const { signedIn, expired = [] } = world;
  const report = [
    ...signedIn.map((host) => `${host}\n  ✓ Logged in to ${host} account me (keyring)\n`),
    ...expired.map((host) => `${host}\n  X Failed to log in to ${host} account me (keyring)\n`),
  ].join('\n');
  if (report === '') {
    fail('You are not logged into any GitHub hosts. To log in, run: gh auth login');
  } else if (expired.length > 0) {
    fail(report);
  } else {
    process.stdout.write(report);
  }
}

function showPullRequest() {
  appendFileSync(path.join(folder, 'asked'), `${link}\n`);
  if (!(link in world.pullRequests)) {
    const number = path.basename(link);
    fail(`GraphQL: Could not resolve to a PullRequest with the number of ${number}.`);
    return;
  }
  const all = { ...OPEN, ...world.pullRequests[link] };
  const json = JSON.stringify(Object.fromEntries(fields.split(',').map((key) => [key, all[key]])));
  process.stdout.write(process.env.CLICOLOR_FORCE ? `\u001b[1;37m${json}\u001b[m\n` : `${json}\n`);
}

function create() {
  process.stdout.write(`${Object.keys(world.pullRequests)[0]}\n`);
}

function fail(message) {
  process.stderr.write(`${message}\n`);
  process.exitCode = 1;
}
