/** How to run one of Quipu's own bundles, whether or not the user has Node. */
export function ownNode(): { command: string; env: Record<string, string> } {
  return {
    command: process.execPath,
    env: 'electron' in process.versions ? { ELECTRON_RUN_AS_NODE: '1' } : {},
  };
}
