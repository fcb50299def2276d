import type { Note } from '../../ledger/knowledge/note';

/** What a command acts on. A row of the view is one, and the palette gives none. */
export interface NoteTarget {
  /** The URI of the workspace folder. */
  room: string;
  note?: { id: string };
}

/** A row of the Knowledge view: a note, or a heading over some. */
export interface Node extends NoteTarget {
  /** Its path in the tree, since a note shows once more under each relative. */
  id: string;
  parent?: Node;
  note?: Note;
  /** How the note is related to the one above it. */
  relation?: 'parent' | 'child';
  heading?: { label: string; isFolded: boolean };
  /** Computed when the row is opened: a web of notes has far more paths than notes. */
  children?: () => Node[];
}

/** The notes that count, or that need a look, are at the top. These are folded away below. */
const GROUPS: [label: string, holds: (note: Note) => boolean][] = [
  ['Replaced', ({ standing }) => standing === 'replaced' || standing === 'overridden'],
  ['Rewound', ({ standing }) => standing === 'rewound'],
  ['Erased', ({ standing }) => standing === 'erased'],
  ['Imported', ({ standing, author }) => standing === 'imported' && author.member === undefined],
  ['Of former members', ({ standing, author }) => standing === 'imported' && !!author.member],
];

/** The rows of one room's notes, newest first. With `folder`, they are under a row of that name. */
export function nodesOf(room: string, notes: Note[], folder?: string): Node[] {
  const byId = new Map(notes.map((note) => [note.id, note]));
  const derived = new Map<string, Note[]>();
  for (const note of notes) {
    note.parents.forEach((id) => derived.set(id, [...(derived.get(id) ?? []), note]));
  }

  /** A trace keeps its direction, or it would only lead back to where it began. */
  function noteNode(note: Note, parent?: Node, relation?: Node['relation']): Node {
    const node: Node = { id: `${parent?.id ?? room}/${note.id}`, room, parent, note, relation };
    const above = relation === 'child' ? [] : note.parents.flatMap((id) => byId.get(id) ?? []);
    const below = relation === 'parent' ? [] : (derived.get(note.id) ?? []);
    if (above.length + below.length > 0) {
      node.children = () => [
        ...above.map((each) => noteNode(each, node, 'parent')),
        ...below.map((each) => noteNode(each, node, 'child')),
      ];
    }
    return node;
  }

  function rowsUnder(parent?: Node): Node[] {
    const newestFirst = notes.toReversed();
    const groups = GROUPS.flatMap(([label, holds]) => {
      const members = newestFirst.filter(holds);
      const heading = { label: `${label} (${members.length})`, isFolded: true };
      const node: Node = { id: `${room}/${label}`, room, parent, heading };
      node.children = () => members.map((note) => noteNode(note, node));
      return members.length > 0 ? node : [];
    });
    const rest = newestFirst.filter((note) => !GROUPS.some(([, holds]) => holds(note)));
    return [...rest.map((note) => noteNode(note, parent)), ...groups];
  }

  if (folder === undefined) {
    return rowsUnder();
  }
  const top: Node = { id: room, room, heading: { label: folder, isFolded: false } };
  top.children = () => rowsUnder(top);
  return [top];
}

/** The note's own row, and not one of those under its relatives. */
export function findNode(nodes: Node[], room: string, id: string): Node | undefined {
  for (const node of nodes.filter((each) => each.room === room)) {
    const found = node.heading ? findNode(node.children?.() ?? [], room, id) : node;
    if (found?.note?.id === id) {
      return found;
    }
  }
  return undefined;
}
