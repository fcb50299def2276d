export function onlyItsMemberCan(what: 'conversation' | 'agent', member: string): string {
  return `This ${what} runs on ${member}’s machine, and only ${member} can do that.`;
}
