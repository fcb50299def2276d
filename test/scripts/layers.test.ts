import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import spawn from 'cross-spawn';
import { expect, it } from 'vitest';
import config from '../../.dependency-cruiser.mjs';
import { ROOT, tempFolder } from '../support/sandbox';

/** A rule, a file in `src` that breaks it, and that file's text. */
const BREACHES = [
  ['common-imports-downwards', 'common/bad.ts', "import '../ledger/call';"],
  ['ledger-imports-downwards', 'ledger/bad.ts', "import type { Thing } from '../room/room';"],
  ['policy-imports-downwards', 'policy/bad.ts', "import '../ledger/store';"],
  ['agents-imports-downwards', 'agents/bad.ts', "void import('../room/room');"],
  ['room-imports-downwards', 'room/bad.ts', "import '../cli/main';"],
  ['knot-imports-downwards', 'knot/bad.ts', "import '../cli/main';"],
  ['discord-imports-downwards', 'discord/bad.ts', "import '../agents/launch';"],
  ['cli-imports-downwards', 'cli/bad.ts', "import '../agents/launch';"],
  ['extension-imports-downwards', 'extension/bad.ts', "import '../webview/main';"],
  ['every-folder-is-a-layer', 'stray/bad.ts', "import '../room/room';"],
  ['src-stands-alone', 'room/helped.ts', "import '../../test/helper';"],
  ['no-cycles', 'room/cycle.ts', "import './cycle-back';"],
  ['only-the-extension-imports-vscode', 'room/editor.ts', "import 'vscode';"],
  ['webview-imports-types-and-pure-code', 'webview/bad.ts', "import '../room/room';"],
  ['pure-code-stays-off-node', 'ledger/folds/bad.ts', "import 'node:fs';"],
] as const;

const WITHIN_THE_RULES = {
  'ledger/call.ts': '',
  'ledger/store.ts': "import 'node:fs';",
  'policy/decide.ts': "import 'node:path'; import '../ledger/call';",
  'agents/launch.ts': "import '../policy/decide';",
  'room/room.ts': "import '../agents/launch'; export type Thing = string;",
  'room/cycle-back.ts': "import './cycle';",
  'cli/main.ts': "import '../room/room';",
  'extension/main.ts':
    "import 'vscode'; import '../room/room'; import '../webview/protocol/index';",
  'webview/protocol/index.ts': '',
  'webview/main.ts': "import type { Thing } from '../room/room';",
  '../test/helper.ts': '',
};

it('has a breach here for every rule', () => {
  const rules = config.forbidden.map((rule) => rule.name);

  expect(BREACHES.map(([rule]) => rule).sort()).toEqual(rules.sort());
});

it('fails the layer check for each breach, and for nothing else', () => {
  const project = tempFolder();
  const files = [
    ...Object.entries(WITHIN_THE_RULES),
    ...BREACHES.map(([, file, text]) => [file, text] as const),
  ];
  for (const [file, text] of files) {
    mkdirSync(path.dirname(path.join(project, 'src', file)), { recursive: true });
    writeFileSync(path.join(project, 'src', file), text);
  }
  for (const file of [
    '.dependency-cruiser.mjs',
    'package.json',
    'tsconfig.json',
    'tsconfig.base.json',
  ]) {
    copyFileSync(path.join(ROOT, file), path.join(project, file));
  }
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(project, 'node_modules'), 'junction');

  const { status, stdout } = spawn.sync('npm', ['run', 'check:layers'], {
    cwd: project,
    env: { ...process.env, NO_COLOR: '1' },
    encoding: 'utf8',
  });

  const reported = [...stdout.matchAll(/error ([\w-]+): src\/(\S+)/g)].map(
    ([, rule, file]) => `${rule} ${file?.replace('cycle-back', 'cycle')}`,
  );
  expect(reported.sort()).toEqual(BREACHES.map(([rule, file]) => `${rule} ${file}`).sort());
  expect(status).not.toBe(0);
});
