import type { RoomClient } from '../room/client';
import type { Output } from './output';

/** Says each of some states of affairs once, for as long as it lasts. */
export class Notices {
  #shown = new Set<string>();

  constructor(private readonly output: Output) {}

  /** Takes all that hold now. */
  show(notices: string[]): void {
    const current = new Set(notices);
    [...current].filter((each) => !this.#shown.has(each)).forEach((each) => this.output.note(each));
    this.#shown = current;
  }
}

export function warnOfProblems(room: RoomClient, output: Output): void {
  const notices = new Notices(output);
  room.watchRoom(({ ruleProblems, trouble }) => {
    const problems = trouble ? [...ruleProblems, trouble] : ruleProblems;
    notices.show(problems.map((problem) => `warning: ${problem}`));
  });
}
