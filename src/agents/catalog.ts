export interface CatalogEntry {
  title: string;
  /** The program that speaks ACP. Absent for an agent that ships inside Quipu. */
  bin?: string;
  /** The npm package that provides `bin`, and the version that Quipu installs and is tested with. */
  package?: string;
  version?: string;
}

/** Plain data, so that a surface can list the types without loading the ACP client. */
export const BUILT_IN_TYPES: Record<string, CatalogEntry> = {
  claude: {
    title: 'Claude Code',
    bin: 'claude-agent-acp',
    package: '@agentclientprotocol/claude-agent-acp',
    version: '0.101.0',
  },
  codex: {
    title: 'Codex',
    bin: 'codex-acp',
    package: '@agentclientprotocol/codex-acp',
    version: '2.13.0',
  },
  opencode: { title: 'OpenCode', bin: 'opencode', package: 'opencode-ai', version: '1.19.5' },
  gemini: { title: 'Gemini CLI', bin: 'gemini', package: '@google/gemini-cli', version: '0.72.0' },
  copilot: {
    title: 'GitHub Copilot',
    bin: 'copilot',
    package: '@github/copilot',
    version: '1.0.102',
  },
  demo: { title: 'Demo agent (scripted)' },
};
