import type { GateAnswer } from '../contract';

/** The answer of a `PreToolUse` hook, which Claude Code and Codex read alike. */
export function printPreToolUse(answer: GateAnswer): unknown {
  if (answer.allow) {
    return {};
  }
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: answer.reason,
    },
  };
}
