import { confirm } from '../confirm';
import { pickOne } from '../pick-one';
import type { FolderSetup } from './folder-setup';
import { isSetUp, withoutFolder } from './setting-edits';

/** Takes one bot from a folder, or the folder from Discord. */
export async function disconnect(setup: FolderSetup): Promise<void> {
  const names = setup.required.bots.map(({ name }) => name);
  const options = names.length > 1 ? [names, ...names.map((name) => [name])] : [names];
  const leaving = await pickOne(options, 'Which bot should be disconnected?', (each) => [
    each.length > 1 ? 'All of them' : each.join(),
  ]);
  if (!leaving) {
    return;
  }
  const { setting, folder, room } = setup;
  const from = isSetUp(setting) && setting.rooms ? room.folder.name : 'every folder';
  const isConfirmed = await confirm(
    `Disconnect ${new Intl.ListFormat('en-GB').format(leaving)} from ${from}?`,
    'Disconnect',
    'Conversations and their threads stay as they are. A token that no other folder uses is ' +
      'removed from secret storage, and Discord does not show it again.',
  );
  if (!isConfirmed) {
    return;
  }
  await (leaving === names
    ? setup.rewrite((now) => (isSetUp(now) ? withoutFolder(now, folder) : now))
    : setup.change(({ bots }) => ({ bots: bots.filter(({ name }) => !leaving.includes(name)) })));
}
