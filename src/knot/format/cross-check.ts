import path from 'node:path';
import { knotsOf, type Knot, type Problem, type RigDefinition } from './definitions';

/** Adds the problems that no file has alone. `profiles` also names those that have errors. */
export function crossCheck(rig: RigDefinition, profiles: string[]): RigDefinition {
  const problems = [...rig.problems];
  const report = (knot: Knot, key: string, message: string): void => {
    problems.push({ severity: 'error', file: knot.file, line: knot.lines[key] ?? 1, message });
  };

  const looms = rig.looms.map((loom) => ({
    ...loom,
    knots: loom.knots.filter((knot) => {
      const first = loom.knots.find(({ id }) => id === knot.id) ?? knot;
      if (first !== knot) {
        report(knot, 'name', `${path.basename(first.file)} is already the knot "${knot.id}".`);
      }
      return first === knot;
    }),
  }));
  const knots = knotsOf({ ...rig, looms });
  for (const knot of knots) {
    const { profile, event } = knot;
    if (!profiles.includes(profile.normalize())) {
      const known = profiles.join(', ') || 'none';
      report(knot, 'agent-profile-ref', `There is no profile "${profile}". The rig has: ${known}.`);
    }
    if (event && !knots.some((other) => produces(other, knot))) {
      const message = `No knot or loom is named "${event.producer}", so ${event.id} never comes.`;
      report(knot, 'strand-dir', message);
    }
  }
  return { ...rig, looms, problems: problems.sort(byPlace) };
}

/** Whether `subscriber` waits for an event of `knot`. */
export function produces(knot: Knot, { event }: Knot): boolean {
  return event?.producer === (event?.producer.endsWith('-loom') ? knot.loom : knot.id);
}

export function byPlace(a: Problem, b: Problem): number {
  return a.file === b.file ? a.line - b.line : Number(a.file > b.file) - Number(a.file < b.file);
}
