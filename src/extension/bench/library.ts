import type { AgentDetails } from '../../ledger/agent';
import { rewriteUserList } from '../libraries/user-list';
import { readUserSetting } from '../libraries/user-setting';
import { parseBench, withReplacement, type Bench } from './entries';
import { BENCH_SETTING } from './setting';

export function readBench(): Bench {
  return parseBench(readUserSetting(BENCH_SETTING));
}

/** Takes the place of `replaced`, or else goes last. */
export function saveEntry(entry: AgentDetails, replaced: AgentDetails | undefined): Promise<void> {
  return rewriteUserList(BENCH_SETTING, (setting) =>
    replaced ? withReplacement(setting, replaced, entry) : [...setting, entry],
  );
}

export function deleteEntry(entry: AgentDetails): Promise<void> {
  return rewriteUserList(BENCH_SETTING, (setting) => withReplacement(setting, entry, undefined));
}
