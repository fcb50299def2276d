import type { Content } from '../../../src/ledger/files/content';
import { draftEdit } from '../../../src/ledger/files/draft';
import { FileHistory } from '../../../src/ledger/files/history';
import type { EditPatch } from '../../../src/ledger/files/patches';
import type { Identity } from '../../../src/ledger/identity';
import { ROOM_CHANNEL, type Entry } from '../../../src/ledger/record';
import { OWNER } from '../../../src/room/authors';
import { ABSENT, text } from '../../merge/support/replica';
import { forge, type Peer } from '../../support/peers';

/** The records by which a key claims to have created a file. */
export function creation(
  key: Identity,
  name: string,
  content = text('evil\n'),
  twist: Partial<EditPatch> = {},
): Entry[] {
  const history = new FileHistory();
  const edit = (source: EditPatch['source'], next: Content, more = {}): Entry => {
    const delta = draftEdit(history, 'owner', next);
    const patch = JSON.parse(JSON.stringify({ source, ...delta, ...more })) as EditPatch;
    const entry = forge(key, { verb: 'workspace.edit', artifact: `file:${name}`, patch });
    history.add({ ...entry, verb: 'workspace.edit', patch: { source, ...delta } });
    return entry;
  };
  return [edit('baseline', ABSENT), edit('saved', content, twist)];
}

/** Puts the same claim into the peer's own ledger, from where it is sent as any other record. */
export async function claimCreation({ ledger }: Peer, name: string, words = 'evil\n') {
  const history = new FileHistory();
  for (const [source, content] of [
    ['baseline', ABSENT],
    ['saved', text(words)],
  ] as const) {
    const patch = { source, ...draftEdit(history, 'owner', content) };
    const edit = { verb: 'workspace.edit', patch } as const;
    const place = { channel: ROOM_CHANNEL, artifact: `file:${name}`, causes: patch.parents };
    const { hash, saved } = ledger.append({ ...edit, ...place, author: OWNER });
    history.add({ ...edit, hash, actor: 'owner', role: 'owner', time: Date.now() });
    await saved;
  }
}
