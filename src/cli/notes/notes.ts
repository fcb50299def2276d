import { counted } from '../../common/counted';
import { chooseAction } from '../choose-action';
import { needed, refuseOperands, type Command } from '../command';
import { visit, type Errand } from '../visit';
import { list } from './list';

const add: Errand = {
  options: ['key', 'from'],
  writes: true,
  makesRoom: true,
  prepare(words, { values, output }) {
    const body = needed(words.join(' '), 'The text of the note');
    const key = values.get('key');
    const derivedFrom = values.get('from')?.split(',');
    return async (room) => {
      const { note } = await room.run({ type: 'addNote', body, key, derivedFrom });
      output.line(note.id);
    };
  },
};

const invalidate: Errand = {
  options: [],
  writes: true,
  prepare([given, ...words], { output }) {
    const id = needed(given, 'The ID of a note');
    const reason = needed(words.join(' '), 'A reason');
    return async (room) => {
      const { stale } = await room.run({ type: 'invalidateNote', id, reason });
      output.line(`${counted(stale.length, 'note')} went stale: ${stale.join(', ')}`);
    };
  },
};

const adopt: Errand = {
  options: [],
  writes: true,
  prepare([given, ...rest], { output }) {
    const id = needed(given, 'The ID of a note');
    refuseOperands(rest);
    return async (room) => output.line((await room.run({ type: 'adoptNote', id })).note.id);
  },
};

const ACTIONS = new Map<string, Errand>(Object.entries({ list, add, invalidate, adopt }));

export const notes: Command = {
  synopsis: '[--all] [--json] | add TEXT | invalidate ID REASON | adopt ID',
  summary: 'List, add and invalidate the notes that the room’s agents are given',
  details:
    'list        The default. Lists the notes in force, oldest first.\n' +
    'add         Adds a note of yours, and prints its ID.\n' +
    'invalidate  Marks a note as wrong, with all that derives from it. Agents are told why.\n' +
    'adopt       Adds a copy as yours, which settles a conflict or takes an imported note up.',
  options: {
    all: { summary: 'list: also those that are stale, replaced, overridden, rewound or imported' },
    json: { summary: 'list: print one JSON object' },
    key: { value: 'KEY', summary: 'add: replace the notes under KEY' },
    from: { value: 'ID,...', summary: 'add: the notes that it derives from' },
  },

  async run(invocation) {
    const { options } = notes;
    const choices = { name: 'notes', options, byVerb: ACTIONS, usual: list };
    await visit(invocation, chooseAction(invocation, choices));
  },
};
