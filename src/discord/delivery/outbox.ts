import type { BridgeParts } from '../parts';
import type { Outbox } from './contract';

export declare function openOutbox(
  parts: Pick<BridgeParts, 'ledger' | 'settings' | 'log' | 'note'>,
): Outbox;
