import { pickOne } from '../pick-one';
import { projectRoots } from './places';

export function pickRoot(): Promise<string | undefined> {
  const roots = projectRoots();
  if (roots.length === 0) {
    throw new Error('Open a folder first. A rig belongs to a project.');
  }
  return pickOne(roots, 'In which project?');
}
