import { signerOf } from '../members/roles';
import type { Interaction } from '../record';
import { partiesOf, type TalkParties } from '../talk-patches';
import { compare } from './order';

/** A request to talk that its host has not taken and its sender has not withdrawn. */
export interface OpenTalk extends TalkParties {
  request: Interaction<'talk.requested'>;
  /** Why the host has refused it, if it has. */
  refusal?: string;
}

/**
 * From the records of one artifact, in any order. Each party's key counts however its records came
 * here, so a host that has lost its ledger does not take again what it once answered.
 */
export function openTalkOf(records: Interaction[]): OpenTalk | undefined {
  const parties = records[0] && partiesOf(records[0].target.artifact);
  if (!parties) {
    return undefined;
  }
  const ordered = records.toSorted(compare);
  const sent = ordered.filter((record) => signerOf(record) === parties.sender);
  const answers = ordered.filter((record) => signerOf(record) === parties.host);
  const request = sent.find((record) => record.verb === 'talk.requested');
  const isOver =
    sent.some(({ verb }) => verb === 'talk.withdrawn') ||
    answers.some(({ verb }) => verb === 'talk.taken');
  const refusal = answers.find((record) => record.verb === 'talk.refused')?.patch.reason;
  return request && !isOver ? { ...parties, request, refusal } : undefined;
}
