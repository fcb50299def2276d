import { describe, expect, it } from 'vitest';
import type { Call } from '../../src/ledger/call';
import { policySite } from './support';

describe('a preset', () => {
  it.each([
    ['Read(a.txt)', 'allow allow allow allow'],
    ['Bash(ls)', 'allow allow allow allow'],
    ['Read(../a.txt)', 'ask ask ask allow'],
    ['Edit(a.txt)', 'deny ask allow allow'],
    ['Edit(../a.txt)', 'deny ask ask allow'],
    ['Bash(npm test)', 'deny ask ask allow'],
    ['WebFetch(https://example.com)', 'deny ask ask allow'],
    ['mcp__tracker__list', 'deny ask ask allow'],
    ['Read(.env)', 'deny deny deny deny'],
  ])('decides %s: %s', async (call, expected) => {
    const site = policySite();
    const presets = ['strict', 'ask', 'edits', 'bypass'];

    const verdicts = await Promise.all(presets.map((preset) => site.verdict(call, { preset })));

    expect(verdicts.join(' ')).toBe(expected);
  });

  it('is "ask" unless one is set', async () => {
    expect((await policySite().decide('Edit(a.txt)')).rule).toContain('the preset "ask"');
  });
});

describe('the lists', () => {
  const rule = ['Edit(a.txt)'];

  it.each([
    [{ allow: rule, ask: rule, deny: rule }, 'deny'],
    [{ allow: rule, ask: rule }, 'ask'],
    [{ preset: 'bypass', ask: rule }, 'ask'],
    [{ preset: 'strict', ask: rule }, 'ask'],
    [{ preset: 'strict', allow: rule }, 'allow'],
  ])('%j: %s', async (setting, verdict) => {
    expect(await policySite().decide('Edit(a.txt)', setting)).toMatchObject({
      verdict,
      rule: 'Edit(a.txt) in user settings',
    });
  });

  it.each(['Write(a.txt)', 'edit( a.txt )', ' Edit ', '*'])('take %j for Edit', async (text) => {
    expect(await policySite().verdict('Edit(a.txt)', { deny: [text] })).toBe('deny');
  });
});

describe('a rule for an MCP tool', () => {
  it.each([
    ['mcp__tracker__list', 'allow'],
    ['mcp__tracker', 'allow'],
    ['mcp__tracker__*', 'allow'],
    ['mcp__tracker__lis', 'ask'],
    ['mcp__track', 'ask'],
    ['mcp__other__list', 'ask'],
  ])('%s: %s', async (rule, verdict) => {
    expect(await policySite().verdict('mcp__tracker__list', { allow: [rule] })).toBe(verdict);
  });

  it('takes a hyphen and an underscore for the same', async () => {
    expect(await policySite().verdict('mcp__my_web__ping', { deny: ['mcp__my-web'] })).toBe('deny');
  });

  it('is not met by a tool that only calls itself Read', async () => {
    const call: Call = { kind: 'other', name: 'Read', input: '{}' };

    expect(await policySite().decide(call)).toMatchObject({ verdict: 'ask', proposals: [] });
  });
});

describe('a rule for a domain', () => {
  it.each([
    ['example.com', 'https://example.com/a?b', 'allow', 'deny'],
    ['example.com', 'HTTP://EXAMPLE.COM.:8080', 'allow', 'deny'],
    ['example.com', 'https://docs.example.com', 'ask', 'deny'],
    ['*.example.com', 'https://docs.example.com', 'allow', 'deny'],
    ['example.com', 'https://example.com.example.org', 'ask', 'ask'],
    ['example.com', 'https://notexample.com', 'ask', 'ask'],
    ['example.com', 'https://example.com@example.org', 'ask', 'deny'],
    ['example.com', 'https://example.com\\@example.org', 'ask', 'deny'],
    ['bücher.example', 'https://xn--bcher-kva.example', 'allow', 'deny'],
  ])('%s and %s: %s as an allow, %s as a deny', async (domain, url, allowed, denied) => {
    const site = policySite();
    const rules = [`WebFetch(domain:${domain})`];

    expect(await site.verdict({ kind: 'fetch', url }, { allow: rules })).toBe(allowed);
    expect(await site.verdict({ kind: 'fetch', url }, { deny: rules })).toBe(denied);
  });

  it('leaves a fetch of a file to the Read rules', async () => {
    const site = policySite();
    const url = `file://${site.at('.env')}`;

    expect(await site.verdict({ kind: 'fetch', url }, { preset: 'bypass' })).toBe('deny');
  });
});

describe('a call that is not understood', () => {
  const unclear = (input: string): Call => ({
    kind: 'other',
    name: 'look',
    input,
    meantAs: 'Read',
  });

  it('is allowed by nothing', async () => {
    const setting = { preset: 'bypass', allow: ['*', 'Read', 'look'] };

    expect(await policySite().verdict(unclear('{"what":"a.txt"}'), setting)).toBe('ask');
  });

  it('is denied if it mentions a denied address', async () => {
    const input = 'Compare https://example.org with https://example.com/a';
    const call: Call = { kind: 'other', name: 'fetch', input, meantAs: 'WebFetch' };

    expect(await policySite().verdict(call, { deny: ['WebFetch(domain:example.com)'] })).toBe(
      'deny',
    );
  });

  it('is denied if it mentions a denied file', async () => {
    expect(await policySite().verdict(unclear('{"what":["api/.env"]}'))).toBe('deny');
  });
});

describe('a repository', () => {
  it.each([
    [{ deny: ['Edit(a.txt)'] }, 'deny'],
    [{ ask: ['Edit(a.txt)'] }, 'ask'],
    [{ preset: 'strict' }, 'deny'],
  ])('can tighten with %j', async (setting, verdict) => {
    const decision = await policySite().decide('Edit(a.txt)', { preset: 'bypass' }, setting);

    expect(decision).toMatchObject({ verdict, problems: [] });
  });

  it.each([{ allow: ['Edit'] }, { preset: 'bypass' }])('cannot loosen with %j', async (setting) => {
    expect(await policySite().decide('Edit(a.txt)', {}, setting)).toMatchObject({
      verdict: 'ask',
      problems: [expect.stringContaining('can only tighten')],
    });
  });

  it('cannot turn a denial by the preset into a question', async () => {
    const site = policySite();

    expect(await site.verdict('Edit(a.txt)', { preset: 'strict' }, { ask: ['Edit'] })).toBe('deny');
  });
});

describe('what is malformed', () => {
  it.each([
    [{ deny: ['Read(secret'] }, 'deny', 'closing parenthesis. Until it is mended, every Read call'],
    [
      { deny: ['Raed(secret)'] },
      'deny',
      'and not "Raed". Until it is mended, every call is denied',
    ],
    [{ deny: ['Read()'] }, 'deny', 'its pattern is empty'],
    [{ deny: ['Read(!a)'] }, 'deny', 'cannot be negated'],
    [{ deny: [7] }, 'deny', 'it is not a string'],
    [{ ask: ['Read secret'] }, 'ask', 'not of the form Tool or Tool(pattern)'],
    [{ deny: ['WebFetch(example.com)'] }, 'allow', 'every WebFetch call is denied'],
    [{ allow: ['Edit(src'] }, 'allow', 'it allows nothing'],
    [{ deny: 'Read(secret)' }, 'deny', 'quipu.permissions.deny in user settings'],
    [{ denny: ['Read(secret)'] }, 'deny', '"denny"'],
    ['strict', 'deny', 'expected object'],
    [new Error('Line 3 lacks a comma.'), 'deny', 'Line 3 lacks a comma.'],
    [{ preset: 'stirct' }, 'allow', 'so "strict" applies'],
    [{ withoutDefaults: ['env'] }, 'allow', 'names "env", which removes nothing'],
  ])('is reported and fails closed: %j', async (setting, verdict, problem) => {
    expect(await policySite().decide('Read(a.txt)', setting)).toMatchObject({
      verdict,
      problems: [expect.stringContaining(problem)],
    });
  });

  it.each(['', 'Bash', 'Bash()', 'npm test', 'Read(a'])('is no call to check: %j', async (text) => {
    await expect(policySite().decide(text)).rejects.toThrow('is not a call');
  });
});

describe('a proposal', () => {
  it.each([
    ['Edit(src/a.ts)', 'Edit(./src/a.ts)', 'Edit(lib/src/a.ts)'],
    ['Edit(app/[id]/a.ts)', 'Edit(./app/[id]/a.ts)', 'Edit(app/[id]/b.ts)'],
    ['Read(~/notes.txt)', 'Read(~/notes.txt)', 'Read(~/other.txt)'],
    ['WebFetch(https://example.com/a)', 'WebFetch(domain:example.com)', 'WebFetch(example.org)'],
    ['mcp__tracker__list', 'mcp__tracker__list', 'mcp__tracker__remove'],
  ])('for %s is %s, which allows it and not %s', async (call, proposal, other) => {
    const site = policySite();

    expect((await site.decide(call)).proposals).toEqual([proposal]);
    expect(await site.verdict(call, { allow: [proposal] })).toBe('allow');
    expect(await site.verdict(other, { allow: [proposal] })).toBe('ask');
  });

  it('is not made where an ask rule would beat it', async () => {
    const decision = await policySite().decide('Edit(a.txt)', { ask: ['Edit'] });

    expect(decision.proposals).toEqual([]);
  });
});
