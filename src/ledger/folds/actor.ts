/** Actors are written `name@home`: `owner@3f2a…`, `quipu@3f2a…` or an agent's id. */
export function homeOf(actor: string): string {
  return actor.slice(actor.lastIndexOf('@') + 1);
}

export function nameOf(actor: string): string {
  return actor.slice(0, actor.lastIndexOf('@'));
}
