import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { emptyReport, type ToolReport } from '../../src/agents/turn/report';
import { agentType } from '../../src/agents/types';
import { codexHook } from '../../src/agents/types/codex';
import { copilotHook } from '../../src/agents/types/copilot';
import { tempFolder } from '../support/sandbox';

const FOLDER = path.resolve('/no/such/project');
const at = (file: string) => path.resolve(FOLDER, file);

const shell = (command: string, cwd?: string) => ({
  kind: 'shell',
  command,
  ...(cwd && { cwd: at(cwd) }),
});
const read = (file: string) => ({ kind: 'read', paths: [at(file)] });
const search = (place: string, query = {}) => ({ kind: 'search', paths: [at(place)], ...query });
const edit = (file: string, oldText: string | null, newText: string) => ({
  kind: 'edit',
  paths: [at(file)],
  diffs: [{ path: at(file), oldText, newText }],
});
const internal = (name: string) => ({ kind: 'internal', name });
const other = (name: string, input = expect.any(String)) => ({ kind: 'other', name, input });
const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

function name(type: string, report: Partial<ToolReport>, folder = FOLDER) {
  return agentType(type).nameCall({ ...emptyReport('id'), ...report }, folder);
}

describe('claude', () => {
  test.each([
    ['Bash', { command: 'ls', description: 'List' }, shell('ls')],
    ['Read', { file_path: 'a.txt', limit: 5 }, read('a.txt')],
    ['Read', { file_path: '../a.txt' }, read('../a.txt')],
    ['Grep', { pattern: 'x', glob: '*.ts' }, search('.', { pattern: 'x', glob: '*.ts' })],
    ['Glob', { pattern: '**/*.ts', path: 'src' }, search('src', { glob: '**/*.ts' })],
    ['Write', { file_path: 'a', content: 'new' }, edit('a', null, 'new')],
    ['Edit', { file_path: 'a', old_string: 'old', new_string: 'new' }, edit('a', 'old', 'new')],
    ['WebFetch', { url: 'https://example.com' }, { kind: 'fetch', url: 'https://example.com' }],
    ['ToolSearch', { query: 'x' }, internal('ToolSearch')],
    ['mcp__web__ping', { b: 1, a: 2 }, other('mcp__web__ping', '{"a":2,"b":1}')],
    ['Agent', { prompt: 'Go' }, other('Agent')],
    ['constructor', {}, other('constructor', '')],
    ['Read', {}, other('Read')],
    ['Glob', { pattern: '{src,../next}/*' }, other('Glob')],
  ])('%s %j', (tool, input, call) => {
    expect(name('claude', { name: tool, input })).toEqual(call);
  });

  test.each(['~/a', ' /a', '$HOME/a', 'file:///a', '"/a"', 'link/../a', ''])(
    'does not take %j for a file in the folder',
    (file) => {
      expect(name('claude', { name: 'Read', input: { file_path: file } })).toEqual(other('Read'));
    },
  );

  test('shows what a write would destroy, and every place that a replacement would change', () => {
    const folder = tempFolder();
    writeFileSync(path.join(folder, 'a'), 'one two one');
    const write = { file_path: 'a', content: 'new' };
    const replace = { file_path: 'a', old_string: 'one', new_string: '$&', replace_all: true };

    expect(name('claude', { name: 'Write', input: write }, folder)).toMatchObject({
      diffs: [{ oldText: 'one two one', newText: 'new' }],
    });
    expect(name('claude', { name: 'Edit', input: replace }, folder)).toMatchObject({
      diffs: [{ oldText: 'one two one', newText: '$& two $&' }],
    });
  });
});

describe('codex', () => {
  function hook(tool: string, input: unknown, cwd = FOLDER) {
    const message = { hook_event_name: 'PreToolUse', tool_use_id: 'id', cwd };
    return codexHook.read({ ...message, tool_name: tool, tool_input: input }, FOLDER);
  }

  test.each([
    ['Bash', { command: 'cat a' }, shell('cat a')],
    ['view_image', { path: 'a.png' }, read('a.png')],
    ['update_plan', { plan: [] }, internal('update_plan')],
    ['mcp__web__ping', { text: 'hi' }, other('mcp__web__ping', '{"text":"hi"}')],
    ['spawn_agent', { message: 'Go' }, other('spawn_agent')],
  ])('%s %j', (tool, input, call) => {
    expect(hook(tool, input)).toEqual({ type: 'call', id: 'id', input, call });
  });

  test('says where a command runs', () => {
    expect(hook('Bash', { command: 'ls' }, at('sub'))).toHaveProperty('call', shell('ls', 'sub'));
  });

  test('names every file of a patch, with its diff', () => {
    const command = patch(
      ...['*** Add File: added', '+one', '+two'],
      ...['*** Update File: changed', '*** Move to: ../moved', '@@', ' same', '-old', '+new'],
      ...['*** End of File', '*** Delete File: deleted'],
    );
    expect(hook('apply_patch', { command })).toHaveProperty('call', {
      kind: 'edit',
      paths: ['added', 'changed', 'deleted', '../moved'].map(at),
      diffs: [
        { path: at('added'), oldText: null, newText: 'one\ntwo\n' },
        { path: at('changed'), oldText: 'same\nold\n', newText: 'same\nnew\n' },
        { path: at('deleted'), oldText: null, newText: '' },
      ],
    });
  });

  test.each([
    'not a patch',
    patch(),
    patch('+a line of no file'),
    patch('*** Add File: a', '+x', '  *** Delete File: b'),
    patch('*** Rename File: a'),
    patch('*** Add File: ~/a', '+x'),
  ])('does not understand the patch %j', (command) => {
    expect(hook('apply_patch', { command })).toHaveProperty('call', other('apply_patch'));
  });
});

describe('opencode', () => {
  test.each([
    ['bash', { command: 'ls', cwd: FOLDER }, shell('ls')],
    ['bash', { command: 'ls', workdir: 'sub' }, shell('ls', 'sub')],
    ['read', { filePath: 'a' }, read('a')],
    ['grep', { pattern: 'x', include: '*.ts' }, search('.', { pattern: 'x', glob: '*.ts' })],
    ['glob', { pattern: '*', path: '..' }, search('..', { glob: '*' })],
    ['write', { filePath: 'a', content: 'new' }, edit('a', null, 'new')],
    ['edit', { filePath: 'a', oldString: 'old', newString: 'new' }, edit('a', 'old', 'new')],
    ['apply_patch', { patchText: patch('*** Add File: a', '+new') }, edit('a', null, 'new\n')],
    ['todowrite', { todos: [] }, internal('todowrite')],
    ['web_ping', { text: 'hi' }, other('web_ping', '{"text":"hi"}')],
  ])('%s %j', (firstTitle, input, call) => {
    expect(name('opencode', { firstTitle, input, status: 'in_progress' })).toEqual(call);
  });

  test('does not take a later title, which may be a command, for the name of the tool', () => {
    const report = { title: 'todowrite', input: { command: 'todowrite' } };
    expect(name('opencode', { ...report, status: 'in_progress' })).toEqual(other('todowrite'));
  });
});

describe('gemini', () => {
  const SHELL = 'run_shell_command';

  test.each([
    [SHELL, 'ls', `[current working directory ${FOLDER}] (List)`, shell('ls')],
    [SHELL, 'ls', '[in sub]', shell('ls', 'sub')],
    [SHELL, 'ls', '[in ../next] (List) [background]', shell('ls', '../next')],
    [SHELL, 'ls', '[in a] (b] (List)', other(SHELL, 'ls [in a] (b] (List)')],
    [SHELL, 'ls', '', other(SHELL, 'ls')],
    ['grep_search', "'x' within ./", '', search('.', { pattern: 'x' })],
    ['grep_search', "'x' in *.ts within sub", '', search('sub', { pattern: 'x', glob: '*.ts' })],
    ['grep_search', "'x' within ../next'", '', search("../next'", { pattern: 'x' })],
    ['grep_search', "'x' within a' within ../next", '', other('grep_search')],
    ['glob', "'*.ts'", '', search('.', { glob: '*.ts' })],
    ['glob', "'../*'", '', other('glob')],
    ['list_directory', 'src/.../deep', '', search('.')],
    ['list_directory', '../.../deep', '', other('list_directory')],
    ['write_todos', 'Set 1 todo(s)', '', internal('write_todos')],
    ['read_many_files', '**/*', '', other('read_many_files')],
  ])('%s %j %j', (tool, title, text, call) => {
    const content = [{ type: 'content', content: { type: 'text', text } } as const];
    expect(name('gemini', { id: `${tool}__${tool}_1_0`, title, content })).toEqual(call);
  });

  test('takes reads and edits from what ACP defines', () => {
    const file = { title: 'a', locations: [at('a')] };
    const added = { path: at('a'), oldText: '', newText: 'new', _meta: { kind: 'add' } };
    const content = [{ type: 'diff', ...added } as const];

    expect(name('gemini', { ...file, id: 'read_file__1', kind: 'read' })).toEqual(read('a'));
    expect(name('gemini', { ...file, id: 'write_file__1', kind: 'edit', content })).toEqual(
      edit('a', null, 'new'),
    );
  });

  test('names an MCP tool by its server', () => {
    const meta = { 'gemini-cli': { mcp: { server_name: 'web', tool_name: 'ping' } } };
    expect(name('gemini', { id: 'mcp_web_ping__1', title: 'ping(text: hi)', meta })).toEqual(
      other('mcp__web__ping', 'ping(text: hi)'),
    );
  });
});

describe('copilot', () => {
  test.each([
    ['bash', { command: 'ls', description: 'List' }, shell('ls')],
    ['bash', '{"command":"ls"}', shell('ls')],
    ['view', { path: at('a') }, read('a')],
    ['grep', { pattern: 'x' }, search('.', { pattern: 'x' })],
    ['grep', { pattern: 'x', paths: ['..'] }, search('..', { pattern: 'x' })],
    ['grep', { pattern: 'x', path: '..' }, other('grep')],
    ['glob', { pattern: '*.ts', paths: 'sub' }, search('sub', { glob: '*.ts' })],
    ['create', { path: 'a', file_text: 'new' }, edit('a', null, 'new')],
    ['edit', { path: 'a', old_str: 'old', new_str: 'new' }, edit('a', 'old', 'new')],
    ['apply_patch', patch('*** Add File: a', '+new'), edit('a', null, 'new\n')],
    ['sql', { query: 'SELECT * FROM todos' }, internal('sql')],
    ['sql', { query: "ATTACH 'a.db' AS a" }, other('sql')],
    ['sql', { query: 'SELECT 1', database: 'session_store' }, other('sql')],
    ['web-ping', { text: 'hi' }, other('web-ping', '{"text":"hi"}')],
  ])('%s %j', (toolName, toolArgs, call) => {
    expect(copilotHook.read({ toolName, toolArgs }, FOLDER)).toHaveProperty('call', call);
  });
});

describe('any other agent', () => {
  test.each<[Partial<ToolReport>, unknown]>([
    [{ kind: 'execute', input: { command: 'ls', cwd: 'sub' } }, shell('ls', 'sub')],
    [{ kind: 'read', locations: ['a'], input: { path: at('a') } }, read('a')],
    [
      { kind: 'read', locations: ['a'], input: { path: '../b' } },
      { kind: 'read', paths: [at('a'), at('../b')] },
    ],
    [{ kind: 'search', input: { path: 'sub', pattern: 'x' } }, search('sub', { pattern: 'x' })],
    [
      { kind: 'delete', locations: ['a'] },
      { kind: 'edit', paths: [at('a')], diffs: [], detail: 'delete' },
    ],
    [{ kind: 'execute' }, other('Do it')],
    [{ kind: 'read' }, other('Do it')],
    [{ kind: 'search', input: { pattern: 'x' } }, other('Do it')],
    [{ kind: 'think' }, other('Do it')],
  ])('%j', (report, call) => {
    expect(name('mine', { title: 'Do it', ...report })).toEqual(call);
  });
});
