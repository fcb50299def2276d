import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compareSkills, projectSkillFolders, writeSkills } from '../../src/knot/skills';
import { REPLY } from '../support/real-agents/model';
import { prepareRealAgent, REAL_TYPES, type RealType } from '../support/real-agents/prepare';
import { markdown, profile, RigShop } from '../support/rig';
import { Chat, until, viewOf } from '../support/room';
import { ROOT } from '../support/sandbox';

const INSTRUCTIONS = 'Bring the notes up to date';

test.each(REAL_TYPES)('%s runs a knot unasked, and its edit is committed', async (type) => {
  const { shop, model, tools } = await rigOn(type, { tools: '[read, edit]' });
  const skills = compareSkills(path.join(ROOT, 'skills'), projectSkillFolders(shop.site.folder));
  writeSkills(skills, { replaces: false });
  model.script(INSTRUCTIONS, tools.edit(shop.site.file('notes.txt'), 'old line', 'new line'));

  const run = await saveStrand(shop);

  expect(run).toMatchObject({ outcome: 'completed', committed: { leftOut: [] } });
  expect(model.wasEverSent('lunch.md')).toBe(true);
  expect(model.wasEverSent('knot-analyst'), 'it has found the rig skills').toBe(true);
  expect(shop.tieOff('check')).toContain(`---\n${REPLY}`);
  expect(shop.sh('git show HEAD:notes.txt')).toBe('new line\n');
  expect(shop.sh('git show --name-only --format=%s')).toBe(
    'knot: check — processed lunch.md (Created)\n\n' +
      'notes.txt\nrig/tie-offs/main-loom/tie-off-check.md\n',
  );
  expect(shop.site.warnings).toEqual([]);
});

test('Claude Code runs the profile’s model, and is refused a tool outside its list', async () => {
  const keys = { agent: 'claude', model: 'haiku', tools: '[read, edit]' };
  const { shop, model, tools } = await rigOn('claude', keys);
  model.script(INSTRUCTIONS, tools.shell('touch made.txt'));

  const { outcome, scope } = await saveStrand(shop);

  expect(outcome).toBe('completed');
  expect(model.name).toMatch(/^claude-haiku/);
  expect((await Chat.watch(shop.room, scope)).story).toContain('tool: shell denied');
  expect(existsSync(shop.site.file('made.txt'))).toBe(false);
});

/** A repository with one knot, in a room that would ask about every change. */
async function rigOn(type: RealType, profileKeys: Record<string, string>) {
  const knotKeys = { name: 'check', 'agent-profile-ref': 'plain', 'strand-dir': 'menus' };
  const shop = new RigShop({
    ...profile(profileKeys),
    'rig/main-loom/check.md': markdown(knotKeys, INSTRUCTIONS),
  });
  const { settings, model, tools } = await prepareRealAgent(type, { folder: shop.site.folder });
  Object.assign(shop.site.settings, settings, { 'quipu.permissions': { preset: 'ask' } });
  shop.commit();
  return { shop: await shop.start(), model, tools };
}

async function saveStrand(shop: RigShop) {
  shop.write('menus/lunch.md', 'Soup');
  await until(() => shop.runs.length > 0 || viewOf(shop.room).approvals.length > 0);
  expect(viewOf(shop.room).approvals).toEqual([]);
  return shop.runs[0];
}
