import * as vscode from 'vscode';
import { SHELL_TYPE } from '../../ledger/shell-type';
import type { AgentView, News } from '../../room/views';
import { conflictsIn } from '../conflicts/open-conflict';
import { setContext } from '../context-keys';
import { agentsIn } from '../rooms/agents';
import type { Rooms } from '../rooms/rooms';

export const WALKTHROUGH = 'quipu.quipu#getStarted';

/** The ids of the steps in package.json that wait for `quipu.passed`. */
type Milestone = 'chat' | 'rewind' | 'team' | 'conflict' | 'knot' | 'ownAgent';

/** Those of this window. VS Code itself remembers which steps are done. */
const passed = new Set<Milestone>();

export function notePassed(milestone: Milestone): void {
  passed.add(milestone);
  setContext('quipu.passed', [...passed].join(' '));
}

/**
 * VS Code reads an extension's walkthroughs only when it is first asked about any. It then misses
 * what has happened before, and in a new profile shows its own walkthrough in place of ours. Marking
 * a step wakes it, and is remembered even if it fails for a step that is not known yet.
 */
export async function catchUp(hasFolder: boolean): Promise<void> {
  const mark = (state: 'Complete' | 'Incomplete', step: string): Thenable<unknown> =>
    vscode.commands.executeCommand(`welcome.markStep${state}`, `${WALKTHROUGH}#${step}`);
  await Promise.allSettled([
    mark(hasFolder ? 'Complete' : 'Incomplete', 'folder'),
    ...[...passed].map((step) => mark('Complete', step)),
  ]);
}

/** Ticks a step when its thing has happened, whether or not its button was used. */
export function followProgress(rooms: Rooms): vscode.Disposable {
  let conflictCount = 0;

  function review(): void {
    const agents = agentsIn(rooms.all)
      .map(({ agent }) => agent)
      .filter(({ type }) => type !== SHELL_TYPE);
    if (agents.length > 1) {
      notePassed('team');
    }
    if (agents.some(isOwnAndReady)) {
      notePassed('ownAgent');
    }
    const before = conflictCount;
    conflictCount = conflictsIn(rooms).length;
    if (conflictCount < before) {
      notePassed('conflict');
    }
  }

  function hear(news: News): void {
    if (news.type === 'finished') {
      notePassed('chat');
    } else if (news.type === 'rig' && news.news.type === 'runEnded') {
      notePassed('knot');
    }
  }

  return vscode.Disposable.from(
    rooms.onDidChange(review),
    rooms.onNews(({ news }) => hear(news)),
  );
}

function isOwnAndReady({ type, conversations }: AgentView): boolean {
  return type !== 'demo' && conversations.some(({ agent }) => agent.state === 'ready');
}
