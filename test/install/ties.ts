import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../support/sandbox';

/** Every way by which an installed copy could work only because the checkout is on this machine. */
export function tiesToOutside(installed: string): string[] {
  const modules = realpathSync(path.join(ROOT, 'node_modules'));
  const ours = [path.join(ROOT, 'src'), path.join(ROOT, 'dist'), modules];
  const ties: string[] = [];
  for (const entry of readdirSync(installed, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isSymbolicLink() || entry.name === 'node_modules') {
      ties.push(`${file} is not a file of Quipu's own`);
    } else if (entry.isFile() && ours.some((folder) => readFileSync(file).includes(folder))) {
      ties.push(`${file} names the checkout`);
    }
  }
  // Node looks for packages in each folder above. zod stands for all that the bundles are made of.
  const reachable = foldersAbove(installed)
    .map((folder) => path.join(folder, 'node_modules', 'zod'))
    .filter((folder) => existsSync(folder));
  return [...ties, ...reachable.map((folder) => `${folder} is in reach`)];
}

function foldersAbove(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [] : [parent, ...foldersAbove(parent)];
}
