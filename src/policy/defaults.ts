import type { Rule } from './rule';

/** In a path pattern, stands for the folder of Quipu's key, ledgers and settings. */
export const QUIPU_HOME = '$QUIPU_HOME';

/** Variables by which a program is told of another folder. Each may begin a path pattern. */
export const FOLDER_VARIABLES = [
  '$CLAUDE_CONFIG_DIR',
  '$CODEX_HOME',
  '$COPILOT_HOME',
  '$GEMINI_CLI_HOME',
  '$GNUPGHOME',
  '$XDG_CONFIG_HOME',
  '$XDG_DATA_HOME',
];

/** A tool of the defaults alone: removing the folder in the pattern, or one that holds it. */
export const REMOVE_TREE = 'RemoveRecursively';

/** Denied unless user settings list the name under `withoutDefaults`. */
export const DEFAULT_DENIALS = {
  sudo: rulesFor(['Bash'], ['sudo *', 'doas *', 'pkexec *', 'su *']),
  'recursive-removal': rulesFor([REMOVE_TREE], ['/', '~', '.', '.git']),
  'env-files': secrets('**/.env', '**/.env.!(example)'),
  'private-keys': secrets(
    '**/id_{rsa,dsa,ecdsa,ecdsa_sk,ed25519,ed25519_sk}',
    '**/*.{pem,key,p12,pfx,ppk,keystore}',
  ),
  '~/.ssh': secrets('~/.ssh'),
  '~/.aws': secrets('~/.aws'),
  '~/.gnupg': secrets('~/.gnupg', '$GNUPGHOME'),
  // Not a project's: that is mostly committed settings, and would refuse each search that reaches it.
  '~/.npmrc': secrets('~/.npmrc'),
  '~/.netrc': secrets('~/.netrc', '~/_netrc'),
  'git-credentials': secrets(
    '**/.git-credentials',
    ...inEach(['~/.config', '$XDG_CONFIG_HOME'], 'git/credentials'),
  ),
  'agent-sign-ins': secrets(
    ...inEach(['~/.claude', '$CLAUDE_CONFIG_DIR'], '.credentials.json'),
    ...inEach(['~/.codex', '$CODEX_HOME'], '{auth,.credentials}.json'),
    ...inEach(
      ['~', '$GEMINI_CLI_HOME'],
      '.gemini/{oauth_creds,gemini-credentials,mcp-oauth-tokens,a2a-oauth-tokens}.json',
    ),
    ...inEach(['~/.local/share', '$XDG_DATA_HOME'], 'opencode/{auth,mcp-auth}.json'),
    // Without a keychain, its token is among its settings.
    ...inEach(['~/.copilot', '$COPILOT_HOME'], 'config.json'),
  ),
  // A terminal that does not know of a moved home still takes its settings from the usual one.
  'quipu-home': secrets(QUIPU_HOME, '~/.quipu'),
} satisfies Record<string, Rule[]>;

export type DefaultName = keyof typeof DEFAULT_DENIALS;

export const DEFAULT_NAMES = Object.keys(DEFAULT_DENIALS) as DefaultName[];

/** Whoever can write these can run code or loosen rules later, so no setting stops the asking. */
export const POWER_FILES = rulesFor(
  ['Edit'],
  [
    '**/.vscode',
    '**/*.code-workspace',
    '**/{Code,Code - Insiders,VSCodium,code-server}/{User,Machine}',
    '~/.vscode-server',
    '**/.git',
    '~/.gitconfig',
    '**/.{claude,codex,gemini,opencode,copilot}',
    '**/{.claude.json,.mcp.json,opencode.json,opencode.jsonc}',
    ...['$CLAUDE_CONFIG_DIR', '$CODEX_HOME', '$COPILOT_HOME'],
    ...inEach(['~/.config', '$XDG_CONFIG_HOME'], '{opencode,git}'),
    '**/.github/{copilot,hooks,agents}',
    '**/{rig,*-rig}/{profiles,*-loom,models.yml}',
  ],
);

/** The name of Quipu's own MCP server. */
export const TOOL_SERVER = 'quipu';

/** Its tools that change nothing. */
export const TEAM_READS = ownTools(
  'list-agents',
  'describe-agents',
  'check-messages',
  'list-notes',
  'why',
  'list-watches',
  // This one only proposes a command, which is judged by itself, as Bash.
  'watch',
);

/** Its tools that only look, talk or note. Those that create and close are left to the preset. */
export const TEAM_TALK = [
  ...TEAM_READS,
  ...ownTools('send-message', 'broadcast-message', 'set-status', 'display-markdown'),
  ...ownTools('add-note', 'invalidate-note', 'unwatch'),
];

function ownTools(...names: string[]): Rule[] {
  return names.map((name) => ({ tool: `mcp__${TOOL_SERVER}__${name}` }));
}

function inEach(folders: string[], pattern: string): string[] {
  return folders.map((folder) => `${folder}/${pattern}`);
}

function secrets(...patterns: string[]): Rule[] {
  return rulesFor(['Read', 'Edit'], patterns);
}

function rulesFor(tools: string[], patterns: string[]): Rule[] {
  return tools.flatMap((tool) => patterns.map((pattern) => ({ tool, pattern })));
}
