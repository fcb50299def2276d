import type { System } from '../system';
import { linux } from './linux';
import { unix } from './unix';
import { windows } from './windows';

const SYSTEMS: Partial<Record<NodeJS.Platform, System>> = { linux, win32: windows };

export const system: System = SYSTEMS[process.platform] ?? unix;
