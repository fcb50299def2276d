import path from 'node:path';
import ignore from 'ignore';
import { verdictOfLayers, type IgnoreLayer } from '../ignore-layers';
import type { Surroundings } from '../surroundings';
import { isTopOfRepository } from './repository';

interface Layer extends IgnoreLayer {
  /** The place of its file's name in `ignoreFiles`. */
  strength: number;
}

/**
 * The ignore files in force in one folder. Git's global and `info/exclude` lists are not read, so
 * this may find a file that the search would skip, but never the reverse.
 */
export class Ignores {
  private constructor(
    private readonly names: string[],
    private readonly surroundings: Surroundings,
    private readonly layers: Layer[],
    private readonly isInRepository: boolean,
  ) {}

  /** Those of `folder` and of all the folders above it. */
  static async at(folder: string, names: string[], surroundings: Surroundings): Promise<Ignores> {
    const parent = path.dirname(folder);
    const above =
      parent === folder || names.length === 0
        ? new Ignores(names, surroundings, [], false)
        : await Ignores.at(parent, names, surroundings);
    return above.enter(folder);
  }

  async enter(folder: string): Promise<Ignores> {
    const { names, surroundings } = this;
    if (names.length === 0) {
      return this;
    }
    const startsRepository = surroundings.typeOf(path.join(folder, '.git')) !== undefined;
    const isInRepository = this.isInRepository || isTopOfRepository(folder, surroundings);
    // A repository does not inherit the `.gitignore` of one around it.
    const layers = this.layers.filter(
      ({ strength }) => !startsRepository || names[strength] !== '.gitignore',
    );
    for (const [strength, name] of names.entries()) {
      const counts = isInRepository || name !== '.gitignore';
      const text = counts ? await surroundings.readText(path.join(folder, name)) : undefined;
      if (text !== undefined) {
        const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
        layers.push({ folder, rules, strength });
      }
    }
    layers.sort((a, b) => a.strength - b.strength);
    return new Ignores(names, surroundings, layers, isInRepository);
  }

  /** `take` is a line with `!`, which also brings back a hidden file. */
  verdictOn(file: string, isFolder: boolean): 'take' | 'skip' | undefined {
    return verdictOfLayers(this.layers, file, isFolder);
  }
}
