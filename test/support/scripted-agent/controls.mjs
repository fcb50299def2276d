import { rpcError, send } from './wire.mjs';

const OPTIONS = [
  {
    id: 'mode',
    name: 'Mode',
    category: 'mode',
    options: [
      { value: 'ask', name: 'Ask', description: 'Asks before each change' },
      { value: 'plan', name: 'Plan', description: 'Plans, and changes nothing' },
    ],
  },
  {
    id: 'model',
    name: 'Model',
    category: 'model',
    options: [
      { value: 'small', name: 'Small', description: 'Fast, for simple tasks' },
      { value: 'large', name: 'Large', description: 'Slower, for hard tasks' },
      { value: 'long', name: 'Extraordinarily Capable Model 4.5 Preview (1M context, 2026-10-01)' },
      { value: 'retired', name: 'Retired' },
    ],
  },
  {
    id: 'effort',
    name: 'Effort',
    category: 'thought_level',
    options: [
      { value: 'low', name: 'Low' },
      { value: 'medium', name: 'Medium' },
      { value: 'high', name: 'High' },
    ],
  },
];

const COMMANDS = [
  { name: 'compact', description: 'Shorten the conversation' },
  { name: 'init', description: 'Write notes on the project' },
  { name: 'review', description: 'Review the changes', input: { hint: 'what to look for' } },
];

/** Lasts only as long as the process, as with most real agents. */
export const chosen = { mode: 'ask', model: 'small', effort: 'medium' };

export function configOptions() {
  return OPTIONS.map((option) => ({ ...option, type: 'select', currentValue: chosen[option.id] }));
}

export function choose(id, value) {
  if (value === 'retired') {
    throw rpcError(-32602, 'That model is retired');
  }
  chosen[id] = value;
}

export function announceCommands(sessionId) {
  const update = { sessionUpdate: 'available_commands_update', availableCommands: COMMANDS };
  send({ method: 'session/update', params: { sessionId, update } });
}
