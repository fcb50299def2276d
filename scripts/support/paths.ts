import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';

export const ROOT = path.resolve(__dirname, '..', '..');
export const VSIX = path.join(ROOT, 'quipu.vsix');

const tools = path.join(ROOT, '.tools');
/**
 * Everything that the scripts install or keep. Git ignores it, and it is safe to delete. It may be
 * a link, so that several checkouts share one.
 */
export const TOOLS = existsSync(tools) ? realpathSync(tools) : tools;
