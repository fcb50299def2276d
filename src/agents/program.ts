/** How to run an agent. */
export interface Program {
  /** The agent's name in messages. */
  title: string;
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}
