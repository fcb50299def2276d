import path from 'node:path';
import type { Call } from '../ledger/call';
import { classify } from './classify';
import { Files } from './files';
import { strictest, type Decision } from './finding';
import type { Policy } from './policy';
import { topOfRepository } from './search/repository';
import type { Surroundings } from './surroundings';

/** Where an agent works. */
export interface Workplace {
  folder: string;
  /** Folders from which its calls must pass as well: those of the agent that created it. */
  bounds: { folder: string; isFloor?: boolean }[];
}

/** The rules as they read from each folder that counts for an agent, its own first. */
export type Standpoints = [Files, ...Files[]];

/**
 * Rules are relative to the agent's folder. So that another folder lifts no restriction, deny and
 * ask rules also count as they read from the room's folder, and from its twin in a worktree.
 */
export function standpointsOf(policy: Policy, room: Surroundings, agent: Workplace): Standpoints {
  const from = (folder: string, rules: Policy): Files => new Files(rules, { ...room, folder });
  const judged = new Set([agent.folder]);
  const floors = new Set(
    agent.folder === room.folder ? [] : [room.folder, twinOf(room, agent.folder)],
  );
  agent.bounds.forEach(({ folder, isFloor }) => (isFloor ? floors : judged).add(folder));
  const restrictionsOnly: Policy = { ...policy, preset: 'bypass', isConfined: false };
  return [
    from(agent.folder, policy),
    ...[...judged].slice(1).map((folder) => from(folder, policy)),
    ...[...floors]
      .filter((folder) => !judged.has(folder))
      .map((folder) => from(folder, restrictionsOnly)),
  ];
}

/** The strictest of the decisions. */
export async function classifyFrom([own, ...others]: Standpoints, call: Call): Promise<Decision> {
  const first = await classify(call, own);
  if (others.length === 0) {
    return first;
  }
  const placed =
    call.kind === 'shell' ? { ...call, cwd: call.cwd ?? own.surroundings.folder } : call;
  const all = [first, ...(await Promise.all(others.map((files) => classify(placed, files))))];
  const { verdict } = strictest(first, ...all);
  const [decisive = first, ...alike] = all.filter((decision) => decision.verdict === verdict);
  const wanted = [decisive, ...alike].map(({ proposals }) => proposals);
  const canBeAllowed = wanted.every((proposals) => proposals.length > 0);
  return { ...decisive, proposals: canBeAllowed ? [...new Set(wanted.flat())] : [] };
}

/** The place in the checkout of `folder` that the room's folder has in its own. */
function twinOf(room: Surroundings, folder: string): string {
  const realRoom = room.realPath(room.folder);
  const roomTop = topOfRepository(realRoom, room);
  const top = topOfRepository(room.realPath(folder), room);
  return top && roomTop && top !== roomTop
    ? path.join(top, path.relative(roomTop, realRoom))
    : room.folder;
}
