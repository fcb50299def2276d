import { actionNamed } from '../choose-action';
import type { Command, Invocation } from '../command';
import { check } from './check';
import { list, revoke } from './remembered';

const ACTIONS = new Map<string, (invocation: Invocation) => Promise<void>>(
  Object.entries({ check, list, revoke }),
);

export const policy: Command = {
  synopsis: 'check CALL | list | revoke ID',
  summary: 'Explain what the permission rules say of a call, and manage remembered rules',
  details:
    'check   Prints allow, ask or deny, then the rule that decided, and runs nothing. CALL is\n' +
    "        such as 'Bash(npm test)', 'Read(.env)' or 'WebFetch(https://example.com)'.\n" +
    'list    Prints the rules that "Always allow" has kept in this room, each with its ID.\n' +
    'revoke  Forgets one of them.',
  options: {},

  async run(invocation) {
    const [name, ...operands] = invocation.operands;
    const action = actionNamed(name, ACTIONS);
    await action({ ...invocation, operands });
  },
};
