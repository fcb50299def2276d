import { oneLine } from '../../common/text';
import { KNOWLEDGE_PATCHES, readNoteArtifact, type Told } from '../../ledger/knowledge/patches';
import type { Interaction } from '../../ledger/record';
import { quote } from './layout';

type KnowledgeRecord = Interaction<keyof typeof KNOWLEDGE_PATCHES>;

const IDS_SHOWN = 5;

const TELLINGS: Record<Told['as'], string> = {
  live: 'of',
  conflict: 'of a conflict in',
  stale: 'not to rely on',
  withdrawn: 'to set aside',
};

export function isAboutKnowledge(record: Interaction): record is KnowledgeRecord {
  return Object.hasOwn(KNOWLEDGE_PATCHES, record.verb);
}

export function sentenceAboutKnowledge(record: KnowledgeRecord): string {
  const id = oneLine(readNoteArtifact(record.target.artifact).id);
  switch (record.verb) {
    case 'knowledge.append': {
      const { body, key, derivedFrom } = record.patch;
      const under = key === undefined ? '' : ` under the key "${oneLine(key)}"`;
      const from = derivedFrom.length > 0 ? `, derived from ${list(derivedFrom)}` : '';
      return `adds ${id}${under}${from}\n${quote(body)}`;
    }
    case 'knowledge.invalidate':
      return `invalidates ${id}\n${quote(record.patch.reason)}`;
    case 'knowledge.told': {
      const parts = Object.entries(TELLINGS).flatMap(([as, words]) => {
        const ids = record.patch.notes.filter((note) => note.as === as).map((note) => note.id);
        return ids.length > 0 ? `${words} ${list(ids)}` : [];
      });
      return `tells the agent ${parts.join('; ')}`;
    }
    case 'knowledge.cited':
      return `cites ${list(record.patch.notes)}`;
  }
}

function list(ids: string[]): string {
  const rest = ids.length > IDS_SHOWN ? ` and ${ids.length - IDS_SHOWN} more` : '';
  return oneLine(ids.slice(0, IDS_SHOWN).join(', ')) + rest;
}
