import type { AgentType } from './agent-type';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { demo } from './demo';
import { gemini } from './gemini';
import { generic } from './generic';
import { opencode } from './opencode';

const BUILT_IN = new Map(Object.entries({ claude, codex, opencode, gemini, copilot, demo }));

export function agentType(name: string): AgentType {
  return BUILT_IN.get(name) ?? generic;
}
