import { describe, expect, it } from 'vitest';
import type { Call } from '../../src/ledger/call';
import { forGuest } from '../../src/policy/guest';
import { buildPolicy } from '../../src/policy/policy';
import { classifyFrom, standpointsOf } from '../../src/policy/standpoints';
import { policySite } from './support';

const LOOSE = {
  preset: 'bypass',
  allow: ['Bash', 'Read', 'Edit', 'WebFetch', 'mcp__quipu', 'mcp__web'],
};

function guestSite() {
  const site = policySite({
    files: { 'a.txt': 'a', '.env': 'KEY=1', '~/notes.txt': 'n', '~/twin/b.txt': 'b' },
    links: { 'links/a.txt': 'a.txt', 'links/notes.txt': '~/notes.txt' },
  });
  async function decide(call: Call | string, user: unknown = LOOSE, folder = site.folder) {
    const whole: Call = typeof call === 'string' ? { kind: 'shell', command: call } : call;
    const policy = { ...buildPolicy({ user, repository: [], remembered: [] }), isConfined: true };
    const standpoints = standpointsOf(policy, site.surroundings, { folder, bounds: [] });
    return forGuest(await classifyFrom(standpoints, whole), whole, 'Sam');
  }
  return { decide, at: site.at };
}

function tool(name: string): Call {
  return { kind: 'other', name, input: '' };
}

describe('in a guest’s turn, under the loosest rules', () => {
  it.each<[Call | string, string]>([
    ['cat a.txt | wc -l', 'allow'],
    ['cd . && ls && git diff', 'allow'],
    ['timeout 5 grep a a.txt 2>/dev/null', 'allow'],
    ['cat ~/notes.txt', 'ask'],
    ['wc < ../notes.txt', 'ask'],
    ['cat links/notes.txt', 'ask'],
    ['grep -R n links', 'ask'],
    ['cd .. && ls', 'ask'],
    ['git -C ../twin log', 'ask'],
    ['cd ../twin && git log', 'ask'],
    ['git diff --no-index a.txt ../notes.txt', 'ask'],
    ['grep -f ../notes.txt a.txt', 'ask'],
    [{ kind: 'shell', command: 'git log', cwd: '../twin' }, 'ask'],
    ['cat ~/.ssh/id_rsa', 'deny'],
    ['cat a.txt > b.txt', 'ask'],
    ['ls && npm test', 'ask'],
    ['echo $(touch b.txt)', 'ask'],
    ['sort -o b.txt a.txt', 'ask'],
    ['sed -i s/a/b/ a.txt', 'ask'],
    ['find . -name a.txt -delete', 'ask'],
    ['mkdir new', 'ask'],
    ['bash -c "rm a.txt"', 'ask'],
    ['echo $TOKEN', 'ask'],
    ['curl https://example.test', 'ask'],
    ['cat .env', 'deny'],
    ['sudo ls', 'deny'],
    [{ kind: 'shell', command: 'cat a.txt', watch: { lifetimeSeconds: 9 } }, 'ask'],
    [{ kind: 'fetch', url: 'https://example.test' }, 'ask'],
    [{ kind: 'internal', name: 'TodoWrite' }, 'allow'],
    [tool('mcp__web__search'), 'ask'],
    [tool('Read(a.txt)'), 'ask'],
    [tool('mcp__quipu__list_agents'), 'allow'],
    [tool('mcp__quipu__why'), 'allow'],
    [tool('mcp__quipu__send-message'), 'ask'],
    [tool('mcp__quipu__add-note'), 'ask'],
    [tool('mcp__quipu__unwatch'), 'ask'],
    [tool('mcp__quipu__create-agent'), 'ask'],
  ])('%j gets %s', async (call, verdict) => {
    expect(await guestSite().decide(call)).toMatchObject({ verdict, proposals: [] });
  });

  it('an edit asks and names the guest, where a read and a search pass', async () => {
    const { decide, at } = guestSite();
    const paths = [at('a.txt')];

    expect(await decide({ kind: 'edit', paths, diffs: [] })).toMatchObject({
      verdict: 'ask',
      subject: 'Edit(a.txt)',
      rule: 'a turn on behalf of Sam, which asks for everything but reads',
    });
    expect((await decide({ kind: 'read', paths })).verdict).toBe('allow');
    expect((await decide({ kind: 'search', paths, pattern: 'a' })).verdict).toBe('allow');
  });
});

describe('in a guest’s turn, under other rules', () => {
  it('what would ask anyway keeps its reason, and no rule is proposed', async () => {
    expect(await guestSite().decide('npm test', {})).toMatchObject({
      rule: 'the preset "ask": a call that no list covers, in a turn on behalf of Sam',
      proposals: [],
    });
  });

  it('a read outside the folder says why it asks, and no rule would help', async () => {
    expect(await guestSite().decide('cat ~/notes.txt', {})).toMatchObject({
      verdict: 'ask',
      rule: 'a read outside the folder, in a turn on behalf of Sam',
      proposals: [],
    });
  });

  it('an agent with a folder of its own reads there, and asks for the room’s', async () => {
    const { decide, at } = guestSite();

    expect((await decide('cat b.txt', {}, at('~/twin'))).verdict).toBe('allow');
    expect((await decide('cat ../project/a.txt', LOOSE, at('~/twin'))).verdict).toBe('ask');
  });

  it('"strict" denies as before, and what its allow list covers asks', async () => {
    const { decide } = guestSite();
    const strict = { preset: 'strict', allow: ['Bash(npm test)'] };

    expect((await decide('npm install', strict)).verdict).toBe('deny');
    expect((await decide('npm test', strict)).verdict).toBe('ask');
  });
});
