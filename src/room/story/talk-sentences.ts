import { startOf } from '../../common/start-of';
import type { Interaction } from '../../ledger/record';
import { TALK_PATCHES } from '../../ledger/talk-patches';

type TalkRecord = Interaction<keyof typeof TALK_PATCHES>;

const QUOTE_LENGTH = 200;

export function isAboutTalk(record: Interaction): record is TalkRecord {
  return Object.hasOwn(TALK_PATCHES, record.verb);
}

export function sentenceAboutTalk(record: TalkRecord): string {
  switch (record.verb) {
    case 'talk.requested':
      return `writes to another member’s agent: ${startOf(record.patch.text, QUOTE_LENGTH)}`;
    case 'talk.withdrawn':
      return 'withdraws a message to another member’s agent';
    case 'talk.taken':
      return 'takes a member’s message';
    case 'talk.refused':
      return `refuses a member’s message: ${startOf(record.patch.reason, QUOTE_LENGTH)}`;
  }
}
