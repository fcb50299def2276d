import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../common/errors';
import { contentOf, describeContent } from '../../ledger/files/content';
import { crossCheck } from './cross-check';
import type { Loom, Parsed, Problem, Profile, RigDefinition, RigPlace } from './definitions';
import { filesIn, foldersIn } from './find-rigs';
import { parseKnot } from './knot';
import { MOST_FILE_MB } from './limits';
import { MODELS_FILE } from './models';
import { parseProfile } from './profile';

export const PROFILES = 'profiles';

/** Throws if the file cannot be read as text. An editor passes one that knows its unsaved files. */
export type ReadText = (file: string) => string;

/** Never throws. A file with an error is left out, and stops no other. */
export function readRig(place: RigPlace, read: ReadText = readText): RigDefinition {
  const { folder } = place;
  const problems: Problem[] = [];
  const valueOf = <Value>(parsed: Parsed<Value>): Value[] => {
    problems.push(...parsed.problems);
    return parsed.value ? [parsed.value] : [];
  };

  const profileFiles = markdownIn(path.join(folder, PROFILES));
  const profiles = profileFiles.flatMap((file) => valueOf(profileIn(folder, file, read)));
  const looms = foldersIn(folder)
    .filter((name) => name.endsWith('-loom'))
    .map((id): Loom => {
      const knots = markdownIn(path.join(folder, id)).flatMap((file) =>
        valueOf(parsing(file, () => parseKnot(file, read(file), place))),
      );
      return { id, folder: path.join(folder, id), knots };
    });
  const rig = { name: path.basename(folder), folder, looms, profiles, problems };
  return crossCheck(rig, profileFiles.map(refOf));
}

/** As it is now. Undefined if the rig has no such file. */
export function readProfile(rig: string, ref: string): Parsed<Profile> | undefined {
  const file = markdownIn(path.join(rig, PROFILES)).find((each) => refOf(each) === ref.normalize());
  return file === undefined ? undefined : profileIn(rig, file, readText);
}

export function readText(file: string): string {
  const stats = statSync(file);
  // A link may lead to a device or a pipe, which has no end.
  if (!stats.isFile()) {
    throw new Error(`${path.basename(file)} is not a regular file`);
  }
  if (stats.size > MOST_FILE_MB * 1024 * 1024) {
    throw new Error(`${path.basename(file)} is larger than ${MOST_FILE_MB} MB`);
  }
  const content = contentOf({ type: 'file', bytes: readFileSync(file), mode: 0 });
  if (content.form.type !== 'text') {
    throw new Error('it is not text in UTF-8, nor in UTF-16 with a byte order mark');
  }
  return describeContent(content);
}

function profileIn(rig: string, file: string, read: ReadText): Parsed<Profile> {
  const models = path.join(rig, MODELS_FILE);
  return parsing(file, () =>
    parseProfile(file, read(file), existsSync(models) ? read(models) : undefined),
  );
}

function parsing<Value>(file: string, parse: () => Parsed<Value>): Parsed<Value> {
  try {
    return parse();
  } catch (error) {
    const message = `The file cannot be read: ${messageOf(error)}.`;
    return { problems: [{ severity: 'error', file, line: 1, message }] };
  }
}

function markdownIn(folder: string): string[] {
  return filesIn(folder)
    .filter((name) => name.endsWith('.md') && !name.startsWith('.'))
    .map((name) => path.join(folder, name));
}

function refOf(file: string): string {
  return path.basename(file, '.md').normalize();
}
