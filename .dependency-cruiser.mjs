/** What each folder of `src` may import besides itself and `common`. */
const LAYERS = {
  common: [],
  ledger: [],
  policy: ['ledger/call.ts'],
  agents: ['policy', 'ledger'],
  room: ['agents', 'policy', 'ledger'],
  knot: ['room', 'policy', 'ledger'],
  discord: ['room', 'policy', 'ledger'],
  cli: ['knot', 'discord', 'room', 'policy', 'ledger'],
  extension: [
    'knot',
    'discord',
    'room',
    'policy',
    'ledger',
    'webview/protocol/',
    'webview/shared/',
  ],
};

const layerRules = Object.entries(LAYERS).map(([layer, allowed]) => ({
  name: `${layer}-imports-downwards`,
  severity: 'error',
  from: { path: `^src/${layer}/` },
  to: { path: '^src/', pathNot: `^src/(${[layer, 'common', ...allowed].join('|')})` },
}));

export default {
  forbidden: [
    ...layerRules,
    {
      name: 'every-folder-is-a-layer',
      severity: 'error',
      from: { path: '^src/', pathNot: `^src/(${[...Object.keys(LAYERS), 'webview'].join('|')})/` },
      to: {},
    },
    {
      name: 'src-stands-alone',
      severity: 'error',
      from: { path: '^src/' },
      to: { path: '^(test|scripts)/' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    {
      name: 'only-the-extension-imports-vscode',
      severity: 'error',
      from: { pathNot: '^src/extension/' },
      to: { path: '^vscode$|/@types/vscode/' },
    },
    {
      name: 'webview-imports-types-and-pure-code',
      severity: 'error',
      from: { path: '^src/webview/' },
      to: {
        path: '^src/',
        pathNot:
          '^src/(webview/|common/|ledger/folds/|ledger/(agent|artifacts|attachment-limits|attachment|call-name).ts|room/views.ts)',
        dependencyTypesNot: ['type-only'],
      },
    },
    {
      name: 'pure-code-stays-off-node',
      severity: 'error',
      from: { path: '^src/(webview|common|policy|ledger/folds)/' },
      to: { dependencyTypes: ['core'], pathNot: '^(node:)?path$' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
