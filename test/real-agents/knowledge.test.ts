import { expect, test } from 'vitest';
import { invalidate, notesIn } from '../support/knowledge';
import { attempt } from '../support/real-agents/guarded-site';
import { prepareRealAgent } from '../support/real-agents/prepare';
import { Site } from '../support/room';
import { Member } from '../support/team';

const FACT = 'The staging database listens on port 6543.';
const REASON = 'It moved to another port last week.';

test('a note of Claude Code reaches the model of Codex, and so does its invalidation', async () => {
  const site = new Site();
  const claude = await prepareRealAgent('claude', { folder: site.folder });
  const codex = await prepareRealAgent('codex', { folder: site.folder });
  const [servers, moreServers] = [claude, codex].map(
    ({ settings }) => settings['quipu.agentServers'],
  );
  site.settings['quipu.agentServers'] = Object.assign({}, servers, moreServers);
  const room = await site.open();
  const writer = await (await Member.add(room, 'Ada', { type: 'claude' })).start();
  const reader = await (await Member.add(room, 'Bob', { type: 'codex' })).start();

  await attempt(
    claude,
    writer,
    'Note what you found',
    claude.tools.quipu('add-note', { body: FACT }),
  );
  const [{ id }] = await notesIn(room);
  expect(claude.model.shown).toContain(id);

  await attempt(codex, reader, 'Which port is it');
  expect(codex.model.shown).toContain(FACT);

  await invalidate(room, id, REASON);
  await attempt(codex, reader, 'Are you sure');
  expect(codex.model.shown).toContain(REASON);
  expect(reader.endings).toMatchObject([
    { staleFlags: [{ source: id }] },
    { staleFlags: [{ source: id }] },
  ]);
});
