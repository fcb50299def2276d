import path from 'node:path';

export const ROOT = path.resolve(__dirname, '..', '..');
/** Everything that the scripts install or keep. Git ignores it, and it is safe to delete. */
export const TOOLS = path.join(ROOT, '.tools');
export const VSIX = path.join(ROOT, 'quipu.vsix');
