import { notAList } from '../../room/prompts/setting';
import { rewriteUserSetting } from './user-setting';

/** Refuses a value that is no list, which it would otherwise overwrite. */
export function rewriteUserList(
  key: string,
  change: (entries: unknown[]) => unknown[],
): Promise<void> {
  return rewriteUserSetting(key, (entries = []) => {
    if (!Array.isArray(entries)) {
      throw new Error(notAList(key));
    }
    return change(entries);
  });
}
