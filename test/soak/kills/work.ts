// What is done in the room between kills. Each round has a name, a file and a command of its own.

export const RUNS_LOG = 'runs.log';

/** Long enough that an edit's patch is stored apart. */
const FILLER = Array.from({ length: 200 }, (_, line) => `line ${line} stays as it is\n`).join('');

/** The owner changes the first line, and an agent that has not seen that changes the last. */
export const VERSIONS = {
  original: `first\n${FILLER}last\n`,
  owners: `FIRST\n${FILLER}last\n`,
  agents: `first\n${FILLER}LAST\n`,
  merged: `FIRST\n${FILLER}LAST\n`,
};

export function fileOf(round: string): string {
  return `round-${round}.txt`;
}

export function commandOf(round: string): string {
  return `echo ${round}>> ${RUNS_LOG}`;
}
