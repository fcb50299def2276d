import { answerOnSettlement } from './answer-on-settlement';
import { deliverMail } from './deliver-mail';
import { notePullRequests } from './note-pull-requests';
import { promptOnFire } from './prompt-on-fire';
import { promptOnMessage } from './prompt-on-message';
import { releaseOnMessage } from './release-on-message';
import type { Synchronization } from './synchronization';
import { titleOnMessage } from './title-on-message';

export const SYNCHRONIZATIONS: Synchronization[] = [
  promptOnMessage,
  titleOnMessage,
  answerOnSettlement,
  deliverMail,
  promptOnFire,
  releaseOnMessage,
  notePullRequests,
];
