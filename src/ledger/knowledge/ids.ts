import { groupBy } from '../../common/group-by';
import { homeOf } from '../folds/actor';
import { splitHome } from '../folds/imported-actor';
import type { Entry, Hash } from '../record';
import type { Folding } from './keys';
import { readNoteArtifact } from './patches';
import type { Setting } from './setting';

/**
 * What each note is called here, by the hash of its record. A member's note has the same id on every
 * machine, so that a reply can cite it. If several homes have picked one id, only this home's own
 * note keeps it bare. Of one home's records with the same id, only the first is a note.
 */
export function idsOf(ordered: Entry[], { isHere }: Setting): Map<Hash, string> {
  const ids = new Map<Hash, string>();
  for (const [id, all] of groupBy(ordered, ({ target }) => readNoteArtifact(target.artifact).id)) {
    const homes = groupBy(all, ({ actor }) => homeOf(actor));
    const firsts = [...homes.values()].flatMap((own) => own.slice(0, 1));
    const claimants = firsts.filter((entry) => isHere(entry) || entry.synced);
    for (const entry of firsts) {
      const isBare = isHere(entry) || (entry.synced && claimants.length === 1);
      ids.set(entry.hash, isBare ? id : `${id}@${homeOf(entry.actor)}`);
    }
  }
  return ids;
}

/** Which of its causes a note means by an id, as its own home, `signer`, has written that down. */
export function meantBy(name: string, causes: Folding[], signer: string): Folding | undefined {
  const [id, home] = name.split('@');
  const namesakes = causes.filter(({ note }) => readNoteArtifact(note.artifact).id === id);
  const sought = home === undefined ? signer : splitHome(home).fingerprint;
  return namesakes.find((each) => each.signer === sought) ?? namesakes[0];
}
