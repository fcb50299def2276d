import type { Verb } from '../verbs';
import type { Fold } from './fold';

export const RULE_VERBS: Verb[] = ['rule.remembered', 'rule.revoked'];

export interface RememberedRule {
  id: string;
  rule: string;
  /** The conversation that it is for. Absent for the whole room. */
  scope?: string;
  time: number;
  /** The record that made it. */
  hash: string;
}

/** Undefined once it is revoked. */
export const rememberedFold: Fold<RememberedRule> = (remembered, record) => {
  if (record.role !== 'owner') {
    return remembered;
  }
  const { target, time, hash } = record;
  switch (record.verb) {
    case 'rule.remembered':
      return { id: target.artifact, ...record.patch, time, hash };
    case 'rule.revoked':
      return undefined;
    default:
      return remembered;
  }
};
