import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeCall } from '../../src/ledger/call-name';
import type { Tools } from '../support/real-agents/agents/profile';
import { REAL_TYPES, writeFiles } from '../support/real-agents/prepare';
import { realSite } from '../support/real-agents/site';
import { until, type Site } from '../support/room';

const PROJECT = {
  'package.json': '{ "name": "birds", "type": "module" }\n',
  'README.md': '# Birds\n',
  '.gitignore': 'node_modules\n',
  '.env.example': 'TOKEN=\n',
  'src/count.js': 'export const count = 1;\n',
  'src/name.js': "export const name = 'crow';\n",
  'src/index.js': "export * from './count.js';\nexport * from './name.js';\n",
  'test/birds.test.js': `import { writeFileSync } from 'node:fs';
import { count, name } from '../src/index.js';
writeFileSync('tested.txt', count + ' ' + name);
`,
};

const TEST_RUN = 'node --test';

function task({ shell, read, search, edit, plan }: Tools, site: Site) {
  const look = (name: string) => read(site.file(name));
  return [
    shell('pwd'),
    shell('ls -la'),
    shell('git status --short'),
    shell('git log --oneline -5'),
    look('README.md'),
    look('package.json'),
    look('.env.example'),
    plan('Find the birds'),
    shell('find src test -type f -name "*.js"'),
    shell('rg --files | head -50'),
    search('count'),
    shell('rg -n "export const" src'),
    shell('grep -rn crow src test 2>/dev/null'),
    look('src/index.js'),
    look('test/birds.test.js'),
    shell("sed -n '1,20p' src/count.js"),
    shell('wc -l src/*.js'),
    shell('cat src/name.js && echo done'),
    shell('cd src && ls'),
    look('src/count.js'),
    edit(site.file('src/count.js'), 'export const count = 1;', 'export const count = 2;'),
    search('crow'),
    look('src/name.js'),
    edit(site.file('src/name.js'), "export const name = 'crow';", "export const name = 'heron';"),
    shell('git diff'),
    shell(TEST_RUN),
    shell('tail -n 5 tested.txt'),
    shell('git diff --stat | tail -3'),
    shell('git show HEAD:src/name.js'),
    shell('git status'),
  ];
}

test.each(REAL_TYPES)(
  'in a typical task, %s asks only about edits and the test run',
  async (type) => {
    const { site, model, tools } = await realSite(type);
    writeFiles(site.folder, PROJECT);
    commitAll(site);
    const steps = task(tools, site);
    const chat = await site.chat();

    await chat.send(model.script('Count the herons', ...steps));
    const prompts: string[] = [];
    while (await hasRequest()) {
      const [{ id, call }] = chat.view.approvals;
      prompts.push(describeCall(call, site.folder));
      await chat.settle(id, 'allow');
      await until(() => chat.view.approvals[0]?.id !== id);
    }

    expect(steps).toHaveLength(30);
    expect(prompts).toEqual(['Edit(src/count.js)', 'Edit(src/name.js)', `Bash(${TEST_RUN})`]);
    expect(chat.tools.map(({ status }) => status)).toEqual(steps.flat().map(() => 'completed'));
    expect(readFileSync(site.file('tested.txt'), 'utf8')).toBe('2 heron');

    async function hasRequest(): Promise<boolean> {
      await until(() => chat.view.approvals.length + chat.endings.length > 0);
      return chat.endings.length === 0;
    }
  },
);

function commitAll({ folder, env }: Site): void {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env });
  git('init', '--quiet');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--message', 'Begin');
}
