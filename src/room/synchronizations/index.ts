import { answerOnSettlement } from './answer-on-settlement';
import { promptOnMessage } from './prompt-on-message';
import type { Synchronization } from './synchronization';
import { titleOnMessage } from './title-on-message';

export const SYNCHRONIZATIONS: Synchronization[] = [
  promptOnMessage,
  titleOnMessage,
  answerOnSettlement,
];
