/** A `contest` is a conflict between the members of a shared room. */
const KINDS = ['approval', 'question', 'conflict', 'contest', 'note'] as const;
const SEPARATOR = '|';

export type KindName = (typeof KINDS)[number];

/** What a button or a form does. Cards outlive this code, so a spelling must keep its meaning. */
export interface Action {
  kind: KindName;
  /** Of the card's subject. */
  id: string;
  verb: string;
  details: string[];
}

export function customIdOf({ kind, id, verb, details }: Action): string {
  return [kind, id, verb, ...details].join(SEPARATOR);
}

/** Undefined for what is no card's. */
export function actionOf(customId: string): Action | undefined {
  const [name, id, verb, ...details] = customId.split(SEPARATOR);
  const kind = KINDS.find((each) => each === name);
  return kind && id && verb ? { kind, id, verb, details } : undefined;
}
