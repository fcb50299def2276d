import { realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../common/attempt';
import { exactLine } from '../../common/text';
import { sizeOf } from '../../room/data/stored-ledger';
import { describeSize } from '../../room/data/wording';
import { findFormerRoom, listRooms, type StoredRoom } from '../../room/stored/list';
import { adoptRoom, deleteRoom } from '../../room/stored/manage';
import { aboutAdopting, aboutDeleting, nameRoom, STATE_WORDS } from '../../room/stored/wording';
import { dateOf } from '../../room/story/layout';
import { refuseAgents } from '../as-owner';
import { chooseAction } from '../choose-action';
import { refuseOperands, UsageError, type Command, type Invocation } from '../command';
import { requireConsent } from '../consent';
import { Interruptions } from '../interruptions';

const LIST = { options: ['json'], run: list };
const ACTIONS = new Map([
  ['adopt', { options: ['yes'], run: adopt }],
  ['delete', { options: ['yes'], run: remove }],
]);

export const rooms: Command = {
  synopsis: '[--json] | adopt ROOM | delete ROOM',
  summary: 'List the rooms of this home, give a moved folder its room again, or delete one',
  details:
    'ROOM is a name from the list, or the path that its folder has or had. It must not be open.\n\n' +
    'adopt   Makes it the room of the current folder. A room that this has is set aside.\n' +
    'delete  Deletes it with its whole ledger, for good. The folder is not touched.\n\n' +
    'Both say what they will do, and ask first.',
  options: {
    json: { summary: 'Print one object a line, with name, folder, state, bytes and time' },
    yes: { summary: 'adopt, delete: do not ask' },
  },

  run(invocation) {
    const actions = { name: 'rooms', options: rooms.options, byVerb: ACTIONS, usual: LIST };
    return chooseAction(invocation, actions).run(invocation);
  },
};

/** Says why a folder that was moved seems to have no past. */
export function hintAtFormerRoom({ home, folder, output }: Invocation): void {
  const former = attempt(() => findFormerRoom(home, folder));
  if (former) {
    const remedy = `If so, "quipu rooms adopt ${former.name}" brings its room back.`;
    output.note(exactLine(`Was this folder at ${former.folder} before? ${remedy}`));
  }
}

async function list({ home, flags, output }: Invocation): Promise<void> {
  const all = listRooms(home);
  const width = Math.max(...all.map(({ name }) => name.length));
  for (const { name, folder, state, time, storage } of all) {
    const bytes = await sizeOf(storage);
    const remark = STATE_WORDS[state] && `(${STATE_WORDS[state]})`;
    const cells = [
      name.padEnd(width),
      describeSize(bytes).padStart(9),
      dateOf({ time }),
      folder,
      remark,
    ];
    output.line(
      flags.has('json')
        ? JSON.stringify({ name, folder, state, bytes, time: Math.round(time) })
        : exactLine(cells.filter(Boolean).join('  ')),
    );
  }
  if (all.length === 0) {
    output.note(`${home} has no rooms.`);
  }
}

async function adopt(invocation: Invocation): Promise<void> {
  const { home, output } = invocation;
  const room = await roomNamedIn(invocation);
  // Not the room around it, which is another project's.
  const folder = realpathSync.native(process.cwd());
  if (room.state === 'current' && room.folder === folder) {
    throw new Error(`That is the room of ${folder} already.`);
  }
  const question = `Use ${nameRoom(room)} for ${folder}?`;
  await ask(invocation, question, await aboutAdopting(invocation, room, folder));
  const aside = await adoptRoom(home, room, folder);
  const rest = aside ? ` The one that it had is set aside as ${aside}.` : '';
  output.line(exactLine(`${folder} has the room now.${rest}`));
}

async function remove(invocation: Invocation): Promise<void> {
  const room = await roomNamedIn(invocation);
  const question = `Delete ${nameRoom(room)} for good?`;
  await ask(invocation, question, await aboutDeleting(invocation, room));
  await deleteRoom(invocation.home, room);
  invocation.output.line(exactLine(`Deleted ${nameRoom(room)}.`));
}

async function roomNamedIn(invocation: Invocation): Promise<StoredRoom> {
  const [verb, given, ...rest] = invocation.operands;
  if (!given) {
    throw new UsageError(`"rooms ${verb}" needs a room: a name from "quipu rooms", or a path.`);
  }
  refuseOperands(rest);
  const all = listRooms(invocation.home);
  // These work from any folder, also from one that has no room to know the agent.
  const storages = all.map(({ storage }) => storage);
  await refuseAgents(invocation, storages);
  const paths = [path.resolve(given), attempt(() => realpathSync.native(given))];
  const ofFolder = all.filter(({ folder }) => folder !== undefined && paths.includes(folder));
  const [room, another] = ofFolder.filter(({ state }) => state !== 'aside');
  const found = all.find(({ name }) => name === given) ?? (another ? undefined : room);
  if (!found) {
    const count = ofFolder.length > 1 ? 'several rooms' : 'no room';
    throw new Error(`"${given}" names ${count}. Give a name from "quipu rooms".`);
  }
  return found;
}

function ask(invocation: Invocation, question: string, paragraphs: string[]): Promise<void> {
  paragraphs.forEach((text) => invocation.output.note(`${exactLine(text)}\n`));
  const { any: signal } = new Interruptions();
  return requireConsent(invocation, {
    question: exactLine(question),
    otherwise: 'Nothing was changed',
    signal,
  });
}
