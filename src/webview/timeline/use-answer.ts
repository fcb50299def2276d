import type { RecordAnswer, ToldRecord } from '../../room/timeline/views';
import { useReading, type Reading } from './use-reading';

/** The chain shows at once. Its marks follow, since they may wait for the long history of a file. */
export function useAnswer(room: string, hash: string): Reading<RecordAnswer> {
  const { result, failure } = useReading(room, { type: 'whyRecord', hash, withoutFates: true });
  const hashes = result ? [result.record, ...result.chain].map((each) => each.hash) : [];
  const fates = useReading(room, { type: 'timelineFates', hashes }).result?.fates;
  const marked = (told: ToldRecord): ToldRecord => ({
    ...told,
    marks: [...(fates?.[told.hash] ?? []), ...told.marks],
  });
  return {
    result: result && { ...result, record: marked(result.record), chain: result.chain.map(marked) },
    failure,
  };
}
