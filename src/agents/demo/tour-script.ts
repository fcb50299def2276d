import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Move, Script } from './script';

const NOTE = 'quipu-demo-note.md';
const NOTE_TEXT =
  "Quipu's demo agent wrote this note because you allowed it. It is safe to delete.\n";

/** Best first. What is read is recorded, so these are names that seldom hold a secret. */
const WORTH_READING = [
  /^readme/i,
  /^(package\.json|licen[cs]e)/i,
  /^[^.].*\.(md|txt|[jt]sx?|py|go|rs|java|c)$/i,
];

/** Shows each kind of call in a folder that the demo knows nothing about, and harms nothing. */
export function tourScript(folder: string): Script {
  return {
    thought:
      'This is not the sample project, so I will show each kind of call and change nothing that exists.',
    steps: {
      read: { title: 'Read a file', move: () => proposeRead(folder) },
      edit: { title: `Create ${NOTE}`, move: () => proposeNote(path.join(folder, NOTE)) },
      execute: {
        title: 'Run a harmless command',
        move: () => ({
          words: 'Last, a command that only prints a version.',
          action: { kind: 'execute', nodeArguments: ['--version'] },
        }),
      },
    },
    closing: ({ ok }) =>
      `${ok ? 'That is the whole tour.' : 'The command failed, as its output above shows.'} ` +
      'Send `/team` to see two agents work together, or `/conflict` to see them clash. For real work, start a conversation with another agent.',
  };
}

async function proposeRead(folder: string): Promise<Move> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
  const [name] = WORTH_READING.flatMap((pattern) => names.filter((each) => pattern.test(each)));
  if (name === undefined) {
    return { words: 'I see no README or source file to read here.' };
  }
  return {
    words: 'First, I read a file.',
    action: { kind: 'read', path: path.join(folder, name) },
  };
}

function proposeNote(file: string): Move {
  if (existsSync(file)) {
    return { words: `\`${NOTE}\` is already there, so I will leave it alone.` };
  }
  return {
    words: `Next, an edit: a small new file, \`${NOTE}\`.`,
    action: { kind: 'edit', path: file, oldText: null, newText: NOTE_TEXT },
  };
}
