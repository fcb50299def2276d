import type { InheritedRow } from '../../src/ledger/inherited';
import type { RoomClient } from '../../src/room/client';
import { openRoom } from '../../src/room/open-room';
import { Project } from '../project';
import type { Figure } from '../report';

const TURN_COUNTS = [50, 500, 5000];

/** The preview of a hand-over composes the same primer as a prompt does, and needs no agent. */
export async function* measurePriming(runs: number): AsyncGenerator<Figure> {
  for (const turns of TURN_COUNTS) {
    const project = new Project();
    project.write('README.md', '');
    const room = await openRoom(project.options);
    try {
      const scope = await longConversation(room, turns);
      const samples: number[] = [];
      while (samples.length < runs) {
        const start = performance.now();
        await room.run({ type: 'previewHandOver', scope });
        samples.push(performance.now() - start);
      }
      yield { name: `A primer for ${turns.toLocaleString('en')} turns`, samples };
    } finally {
      await room.close();
      project.remove();
    }
  }
}

/** It moves in from elsewhere, since running that many turns would take minutes. */
async function longConversation(room: RoomClient, turns: number): Promise<string> {
  const rows = Array.from({ length: turns }, (_, index) => turnOf(index)).flat();
  const details = { name: 'Ada', type: 'scripted' };
  const luggage = { details, conversation: { rows }, from: 'elsewhere', companions: [] };
  const { agent } = await room.run({ type: 'unpackAgent', luggage });
  return (await room.run({ type: 'startAgent', agent })).scope;
}

function turnOf(index: number): InheritedRow[] {
  const call: InheritedRow = {
    kind: 'tool',
    call: { kind: 'read', paths: [`file-${index}.ts`] },
    status: 'completed',
    output: 'a line of code\n'.repeat(20),
    diffs: [],
  };
  return [
    { kind: 'message', text: `Question ${index}`, attachments: [] },
    call,
    call,
    { kind: 'reply', text: 'A sentence of the answer. '.repeat(10) },
  ];
}
