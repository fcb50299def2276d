import { noteIdsIn, toldArtifact } from '../../ledger/knowledge/patches';
import type { TurnWriter } from '../turn/context';

/** With this record, a note that goes stale finds the replies that cite it without reading any. */
export function recordCitations({ append, agent, turn, prompt }: TurnWriter, reply: string): void {
  const notes = noteIdsIn(reply);
  if (notes.length > 0) {
    append({
      author: agent,
      artifact: toldArtifact(turn),
      verb: 'knowledge.cited',
      patch: { notes },
      causes: [prompt],
    });
  }
}
