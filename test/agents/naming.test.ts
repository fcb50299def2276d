import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { emptyReport, type ToolReport } from '../../src/agents/turn/report';
import { agentType } from '../../src/agents/types';
import { codexHook } from '../../src/agents/types/codex';
import { copilotHook } from '../../src/agents/types/copilot';
import { tempFolder } from '../support/sandbox';

const FOLDER = path.resolve('/no/such/project');
const at = (file: string) => path.resolve(FOLDER, file);

const NATIVE = process.platform === 'win32' ? { shell: 'powershell' } : {};
const skips = { hidden: false, ignoreFiles: ['.gitignore', '.ignore', '.rgignore'] };
const SERVERS = ['my', 'my_web-x'];

const shell = (command: string, cwd?: string) => ({
  kind: 'shell',
  command,
  ...(cwd && { cwd: at(cwd) }),
});
const native = (command: string, cwd?: string) => ({ ...shell(command, cwd), ...NATIVE });
const read = (file: string) => ({ kind: 'read', paths: [at(file)] });
const search = (place: string, query = {}) => ({ kind: 'search', paths: [at(place)], ...query });
const edit = (file: string, oldText: string | null, newText: string) => ({
  kind: 'edit',
  paths: [at(file)],
  diffs: [{ path: at(file), oldText, newText }],
});
const internal = (name: string) => ({ kind: 'internal', name });
const other = (name: string, input = expect.any(String)) => ({ kind: 'other', name, input });
const unclear = (meantAs: string, name: string) => ({ ...other(name), meantAs });
const fetch = (url: string) => ({ kind: 'fetch', url });
const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

function name(type: string, report: Partial<ToolReport>, folder = FOLDER) {
  return agentType(type).nameCall({ ...emptyReport('id'), ...report }, folder, SERVERS);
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
    ['Read', {}, unclear('Read', 'Read')],
    ['Glob', { pattern: '{src,../next}/*' }, search('.', { glob: '{src,../next}/*' })],
    ['PowerShell', { command: 'dir' }, { ...shell('dir'), shell: 'powershell' }],
    [
      'NotebookEdit',
      { notebook_path: 'a', new_source: 'x' },
      { kind: 'edit', paths: [at('a')], diffs: [], detail: '{"new_source":"x"}' },
    ],
  ])('%s %j', (tool, input, call) => {
    expect(name('claude', { name: tool, input })).toEqual(call);
  });

  test.each(['~/a', ' /a', '$HOME/a', 'file:///a', '"/a"', 'link/../a', ''])(
    'does not take %j for a file in the folder',
    (file) => {
      expect(name('claude', { name: 'Read', input: { file_path: file } })).toEqual(
        unclear('Read', 'Read'),
      );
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
    ['Bash', { command: 'cat a' }, native('cat a')],
    ['view_image', { path: 'a.png' }, read('a.png')],
    ['update_plan', { plan: [] }, internal('update_plan')],
    ['mcp__web__ping', { text: 'hi' }, other('mcp__web__ping', '{"text":"hi"}')],
    ['spawn_agent', { message: 'Go' }, other('spawn_agent')],
  ])('%s %j', (tool, input, call) => {
    expect(hook(tool, input)).toEqual({ type: 'call', id: 'id', input, call });
  });

  test('says where a command runs', () => {
    expect(hook('Bash', { command: 'ls' }, at('sub'))).toHaveProperty('call', native('ls', 'sub'));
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
    expect(hook('apply_patch', { command })).toHaveProperty('call', unclear('Edit', 'apply_patch'));
  });
});

describe('opencode', () => {
  test.each([
    ['bash', { command: 'ls', cwd: FOLDER }, native('ls')],
    ['bash', { command: 'ls', workdir: 'sub' }, native('ls', 'sub')],
    ['bash', { command: 'ls', workdir: '~' }, unclear('Bash', 'ls')],
    ['read', { filePath: 'a' }, read('a')],
    ['glob', { pattern: '*', path: '..' }, search('..', { glob: '*' })],
    ['write', { filePath: 'a', content: 'new' }, edit('a', null, 'new')],
    ['edit', { filePath: 'a', oldString: 'old', newString: 'new' }, edit('a', 'old', 'new')],
    ['apply_patch', { patchText: patch('*** Add File: a', '+new') }, edit('a', null, 'new\n')],
    ['todowrite', { todos: [] }, internal('todowrite')],
    ['web_ping', { text: 'hi' }, other('mcp__web__ping', '{"text":"hi"}')],
    ['my_web-x_look_up', {}, other('mcp__my_web-x__look_up')],
    ['list_mcp_resources', {}, other('list_mcp_resources')],
    ['skill', {}, other('skill')],
  ])('%s %j', (firstTitle, input, call) => {
    expect(name('opencode', { firstTitle, input, status: 'in_progress' })).toEqual(call);
  });

  test.each([
    [undefined, '.'],
    ['sub', 'sub'],
    ['sub/a', 'sub'],
    ['missing', '.'],
  ])('a grep of %s searches %s', (place, searched) => {
    const folder = tempFolder();
    mkdirSync(path.join(folder, 'sub'));
    writeFileSync(path.join(folder, 'sub', 'a'), '');
    const input = { pattern: 'x', include: '*.ts', path: place };

    expect(name('opencode', { firstTitle: 'grep', input, status: 'in_progress' }, folder)).toEqual(
      search(path.join(folder, searched), { pattern: 'x', glob: '*.ts', skips }),
    );
  });

  test('does not take a later title, which may be a command, for the name of the tool', () => {
    const report = { title: 'todowrite', input: { command: 'todowrite' } };
    expect(name('opencode', { ...report, status: 'in_progress' })).toEqual(other('todowrite'));
  });
});

describe('gemini', () => {
  const SHELL = 'run_shell_command';
  const FETCH = 'Processing URLs and instructions from prompt:';

  test.each([
    [SHELL, 'ls', `[current working directory ${FOLDER}] (List)`, native('ls')],
    [SHELL, 'ls', '[in sub]', native('ls', 'sub')],
    [SHELL, 'ls', '[in ../next] (List) [background]', native('ls', '../next')],
    [SHELL, 'ls', '[in a] (b] (List)', unclear('Bash', 'ls')],
    [SHELL, 'ls', '', unclear('Bash', 'ls')],
    ['grep_search', "'x' within ./", '', search('.', { pattern: 'x' })],
    ['grep_search', "'x' in *.ts within sub", '', search('sub', { pattern: 'x', glob: '*.ts' })],
    ['grep_search', "'x' within ../next'", '', search("../next'", { pattern: 'x' })],
    [
      'grep_search',
      "'x' within a' within ../next",
      '',
      search('.', { pattern: expect.any(String) }),
    ],
    [
      'grep_search',
      "'x' in {.env,a' in b} within ./",
      '',
      search('.', { pattern: expect.any(String) }),
    ],
    ['grep_search', "'x' in sub/.env within sub", '', search('sub', { pattern: 'x', glob: '*' })],
    ['grep_search', "'x' in *.ts within a/.../.env", '', search('.', { pattern: 'x' })],
    ['web_fetch', `${FETCH} "Read https://a.test/b now"`, '', fetch('https://a.test/b')],
    ['web_fetch', 'Fetching content from: https://a.test', '', fetch('https://a.test')],
    ['web_fetch', `${FETCH} "https://a.test https://b.test"`, '', unclear('WebFetch', 'web_fetch')],
    [
      'web_fetch',
      `${FETCH} "${'https://a.test '.padEnd(97, 'x')}..."`,
      '',
      unclear('WebFetch', 'web_fetch'),
    ],
    ['glob', "'*.ts'", '', search('.', { glob: '*.ts' })],
    ['glob', "'../*'", '', search('.', { glob: '../*' })],
    ['list_directory', 'src/.../deep', '', search('.')],
    ['list_directory', '../.../deep', '', unclear('Read', 'list_directory')],
    ['mcp_my_web-x_look_up', 'look_up', '', other('mcp__my_web-x__look_up')],
    ['write_todos', 'Set 1 todo(s)', '', internal('write_todos')],
    ['read_many_files', '**/*', '', unclear('Read', 'read_many_files')],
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
  const hook = (message: object) => copilotHook(SERVERS).read(message, FOLDER);

  test.each([
    ['bash', { command: 'ls', description: 'List' }, shell('ls')],
    ['bash', '{"command":"ls"}', shell('ls')],
    ['view', { path: at('a') }, read('a')],
    ['grep', { pattern: 'x' }, search('.', { pattern: 'x', skips })],
    [
      'grep',
      { pattern: 'x', paths: 'sub', glob: 'sub/.env' },
      search('sub', { pattern: 'x', glob: '*', skips }),
    ],
    [
      'grep',
      { pattern: 'x', paths: 'sub', glob: '**/*.ts' },
      search('sub', { pattern: 'x', glob: '**/*.ts', skips }),
    ],
    ['grep', { pattern: 'x', paths: ['..'] }, search('..', { pattern: 'x', skips })],
    ['grep', { pattern: 'x', path: '..' }, unclear('Read', 'grep')],
    ['glob', { pattern: '*.ts', paths: 'sub' }, search('sub', { glob: '*.ts' })],
    ['create', { path: 'a', file_text: 'new' }, edit('a', null, 'new')],
    ['edit', { path: 'a', old_str: 'old', new_str: 'new' }, edit('a', 'old', 'new')],
    ['apply_patch', patch('*** Add File: a', '+new'), edit('a', null, 'new\n')],
    ['sql', { query: 'SELECT * FROM todos' }, internal('sql')],
    ['sql', { query: "ATTACH 'a.db' AS a" }, other('sql')],
    ['sql', { query: 'SELECT 1', database: 'session_store' }, other('sql')],
    ['web-ping', { text: 'hi' }, other('mcp__web__ping', '{"text":"hi"}')],
    ['my_web-x-look_up', {}, other('mcp__my_web-x__look_up')],
    ['web_fetch', { url: 'https://a.test' }, fetch('https://a.test')],
    ['powershell', { command: 'dir' }, { ...shell('dir'), shell: 'powershell' }],
  ])('%s %j', (toolName, toolArgs, call) => {
    expect(hook({ toolName, toolArgs })).toHaveProperty('call', call);
  });

  test('follows the agent into another directory', () => {
    const cwd = at('../next');
    expect(hook({ cwd, toolName: 'bash', toolArgs: { command: 'ls' } })).toHaveProperty(
      'call',
      shell('ls', cwd),
    );
    expect(hook({ cwd, toolName: 'view', toolArgs: { path: 'a' } })).toHaveProperty(
      'call',
      read('../next/a'),
    );
  });

  test('names an MCP tool that only ACP tells of', () => {
    expect(name('copilot', { kind: 'other', firstTitle: 'my_web-x-look_up' })).toEqual(
      other('mcp__my_web-x__look_up'),
    );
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
    [{ kind: 'execute' }, unclear('Bash', 'Do it')],
    [{ kind: 'read' }, unclear('Read', 'Do it')],
    [{ kind: 'search', input: { pattern: 'x' } }, unclear('Read', 'Do it')],
    [{ kind: 'think' }, other('Do it')],
  ])('%j', (report, call) => {
    expect(name('mine', { title: 'Do it', ...report })).toEqual(call);
  });
});
