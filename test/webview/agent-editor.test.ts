import { describe, expect, it } from 'vitest';
import { detailsOf, draftOf } from '../../src/extension/agent-editor/draft';
import { entryFor, parseBench, withReplacement } from '../../src/extension/bench/entries';
import { findPersona, parsePersonas } from '../../src/room/team/personas';
import { formMessageSchema } from '../../src/webview/protocol/agent-editor';
import { withFolder } from '../../src/webview/shared/agent-draft';

const ADA = { name: 'Ada', type: 'claude' };

describe('a draft', () => {
  it.each([
    ['/code/widget', 'widget'],
    ['/code/widget//', 'widget'],
    ['C:\\code\\my widget\\', 'my widget'],
    ['..', ''],
    ['~', ''],
  ])('without a name takes that of %s', (folder, name) => {
    expect(withFolder(draftOf({ ...ADA, name: '' }, '/first'), folder).name).toBe(name);
  });

  it('keeps a name of its own, even one that is the name of its folder', () => {
    expect(withFolder(draftOf(ADA, '/code/Ada'), '/code/widget').name).toBe('Ada');
  });

  it.each(['none', 'custom', 'library:x'])('keeps a library prompt named %s', (prompt) => {
    const startupPrompt = { kind: 'library', prompt } as const;
    expect(detailsOf(draftOf({ ...ADA, startupPrompt }, '/'), '/')).toMatchObject({
      startupPrompt,
    });
  });

  it('is refused from a page if it is malformed', () => {
    const accepts = (draft: unknown) =>
      formMessageSchema.safeParse({ type: 'change', draft }).success;
    expect(accepts(draftOf(ADA, '/'))).toBe(true);
    expect(accepts({ ...draftOf(ADA, '/'), cost: 'free' })).toBe(false);
  });
});

describe('the bench', () => {
  it('names each malformed entry, and keeps the others', () => {
    expect(parseBench([null, ADA, { ...ADA, name: ' ' }, { ...ADA, cost: 'free' }])).toEqual({
      entries: [ADA],
      problems: [
        expect.stringMatching(/^Entry 1 of quipu.bench .*expected object/),
        expect.stringMatching(/^Entry 3 .*"name"/),
        expect.stringMatching(/^Entry 4 .*"cost"/),
      ],
    });
    expect(parseBench(ADA).problems).toEqual([expect.stringContaining('must be a list')]);
  });

  it('saves the details of an agent, and nothing of its state', () => {
    const view = { ...ADA, id: 'claude-1', presence: 'idle', bounds: ['/'], avatar: undefined };
    expect(entryFor(view)).toStrictEqual(ADA);
  });

  it('changes one entry, and refuses one that has changed meanwhile', () => {
    const bob = { ...ADA, name: 'Bob' };
    expect(withReplacement([7, ADA], ADA, bob)).toEqual([7, bob]);
    expect(withReplacement([7, ADA, bob], ADA, undefined)).toEqual([7, bob]);
    expect(() => withReplacement([{ ...ADA, cost: 'low' }], ADA, bob)).toThrow('meanwhile');
  });
});

describe('personas', () => {
  const setting = { Pirate: 'Arr.', Broken: 7, Tester: 'Break it.' };

  it('outlast a malformed one, which is named to the agent that wants it', () => {
    const sources = { setting: () => setting };
    expect(findPersona(sources, 'Pirate').source).toBe('user');
    expect(findPersona(sources, 'Tester').source).toBe('changed');
    expect(() => findPersona(sources, 'Broken')).toThrow('"Broken" in quipu.personas needs');
  });

  it("are Quipu's alone if the setting is no object", () => {
    const { personas, problems } = parsePersonas(['Pirate']);
    expect(new Set(personas.map(({ source }) => source))).toEqual(new Set(['quipu']));
    expect(problems).toEqual([expect.stringContaining('must be an object')]);
  });
});
