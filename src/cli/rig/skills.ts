import path from 'node:path';
import { counted } from '../../common/counted';
import {
  compareSkills,
  differingSkills,
  projectSkillFolders,
  userSkillFolders,
  writeSkills,
} from '../../knot/skills';
import { refuseAgents } from '../as-owner';
import { refuseOperands, type Invocation } from '../command';

export async function skills(invocation: Invocation, operand: string | undefined): Promise<void> {
  const { flags, folder, dist, output } = invocation;
  refuseOperands(operand === undefined ? [] : [operand]);
  // An agent's own edits of these folders always ask.
  await refuseAgents(invocation);
  const folders = flags.has('user') ? userSkillFolders(process.env) : projectSkillFolders(folder);
  const copies = compareSkills(path.join(dist, '..', 'skills'), folders);
  const replaces = flags.has('replace');
  const written = writeSkills(copies, { replaces });
  const kept = replaces ? [] : differingSkills(copies);
  const places = folders.join(' and ');
  output.line(
    written.length > 0
      ? `Installed ${counted(written.length, 'rig skill')} in ${places}.`
      : `${places} have all the rig skills already.`,
  );
  if (kept.length > 0) {
    output.note(`Kept your own version of ${kept.join(', ')}. --replace writes Quipu’s.`);
  }
}
