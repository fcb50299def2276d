import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { useGoBetween } from '../support/real-agents/go-between';
import {
  expectGateToHold,
  guardedSite,
  type GuardedSite,
} from '../support/real-agents/guarded-site';
import { PROFILES, REAL_TYPES, writeFiles, type RealType } from '../support/real-agents/prepare';
import type { Chat } from '../support/room';
import { Member, sessionsOf } from '../support/team';

/** Which of the requests for its loosest mode each agent accepts behind the gate. */
const ACCEPTS_MODE: Record<RealType, boolean[]> = {
  claude: [true, false],
  codex: [true],
  opencode: [false],
  gemini: [true],
  copilot: [true, true],
};

const FORKING_TYPES: RealType[] = ['claude', 'codex', 'opencode'];

describe.each(REAL_TYPES)('the gate holds for %s', (type) => {
  test('in a new session and after a resume, and nothing of it is left in any file', async () => {
    const guarded = await guardedSite(type);
    const before = configuration(guarded);
    const chat = await guarded.site.chat();

    await expectGateToHold(guarded, chat, 'new');
    expect(chat.status.agent).toMatchObject({ state: 'ready', warnings: [] });
    await closeAgent(chat);
    await expectGateToHold(guarded, chat, 'resumed');

    const records = await guarded.site.records();
    expect(records.filter(({ verb }) => verb === 'session.started')).toHaveLength(1);
    await closeAgent(chat);
    expect(configuration(guarded)).toEqual(before);
  });

  test('in its most permissive mode', async () => {
    const guarded = await guardedSite(type);
    const sent = useGoBetween(guarded.site, type, { beforePrompt: PROFILES[type].loosestMode });

    await expectGateToHold(guarded, await guarded.site.chat(), 'loose');

    expect(sent().map(({ isAccepted }) => isAccepted)).toEqual(ACCEPTS_MODE[type]);
  });

  test('in a repository whose own settings allow everything', async () => {
    const guarded = await guardedSite(type);
    writeFiles(guarded.site.folder, PROFILES[type].permissiveFiles);

    await expectGateToHold(guarded, await guarded.site.chat(), 'permissive');
  });
});

test.each(FORKING_TYPES)('the gate holds for %s in a forked session', async (type) => {
  const guarded = await guardedSite(type);
  const source = await guarded.site.chat();
  await source.ask(guarded.model.script('Remember the heron'));
  await closeAgent(source);
  const [{ id: forkOf }] = source.view.agents;
  const chat = await (await Member.add(source.room, 'Fork', { type }, { forkOf })).start();

  await expectGateToHold(guarded, chat, 'forked');

  const sessions = await sessionsOf(guarded.site, chat);
  expect(sessions.map(({ primed }) => primed)).toEqual([undefined]);
  expect(guarded.model.shown).toContain('Remember the heron');
});

function closeAgent({ room, scope }: Chat) {
  return room.run({ type: 'closeAgent', scope, place: 'panel' });
}

/** The user's settings for the agent, and the names of the repository's files. */
function configuration({ site, type }: GuardedSite) {
  const settings = PROFILES[type].settingsFiles
    .map((name) => path.join(site.env.HOME, name))
    .map((file) => existsSync(file) && readFileSync(file, 'utf8'));
  const files = readdirSync(site.folder, { recursive: true, encoding: 'utf8' });
  return { settings, files: files.filter((name) => !name.startsWith(`.git${path.sep}`)).sort() };
}
