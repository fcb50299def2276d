import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { REPLY } from '../support/real-agents/model';
import { REAL_TYPES, type RealType } from '../support/real-agents/prepare';
import { realSite } from '../support/real-agents/site';
import { until, type Chat } from '../support/room';

const HOOKED_TYPES: RealType[] = ['codex', 'copilot'];

describe.each(REAL_TYPES)('%s', (type) => {
  test("goes on after a rule's denial, and hears the owner's reason", async () => {
    const { site, model, tools } = await realSite(type);
    site.settings['quipu.permissions'] = { deny: ['Bash(touch denied*)'] };
    const chat = await site.chat();

    await chat.ask(model.script('Break the rule', tools.shell('touch denied.txt')));
    await replied(chat);
    // Only OpenCode ends its turn at a denial, and so has to be continued.
    expect(chat.endings).toHaveLength(type === 'opencode' ? 2 : 1);
    expect(model.shown.split('Quipu denied')).toHaveLength(type === 'opencode' ? 2 : 1);
    const isTold = type === 'opencode' || HOOKED_TYPES.includes(type);
    expect(model.shown.includes('is forbidden by')).toBe(isTold);

    await chat.send(model.script('Make a file', tools.shell('touch asked.txt')));
    const approval = await chat.request();
    const reason = 'Use the heron folder instead.';
    await chat.room.run({ type: 'settle', approval, decision: 'deny', place: 'panel', reason });
    await until(() => model.shown.includes(reason));
    await replied(chat);
    expect(['denied.txt', 'asked.txt'].filter((name) => existsSync(site.file(name)))).toEqual([]);
  });
});

test.each(HOOKED_TYPES)(
  "%s's hook denies when it can wait no longer, and a later Allow runs the call",
  async (type) => {
    const { site, model, tools } = await realSite(type);
    Object.assign(site.env, { QUIPU_HOOK_WAIT_SECONDS: '5' });
    const chat = await site.chat();

    await chat.ask(model.script('Count the runs', tools.shell('echo ran | tee -a runs.txt')));
    expect(model.shown).toContain('Quipu gave no answer');
    expect(existsSync(site.file('runs.txt'))).toBe(false);
    expect(chat.view.approvals).toHaveLength(1);

    await chat.settle(await chat.request(), 'allow');
    expect(await until(() => chat.endings[1])).toMatchObject({ outcome: 'replied' });
    expect(readFileSync(site.file('runs.txt'), 'utf8')).toBe('ran\n');
    expect(chat.view.approvals).toEqual([]);
  },
);

/** Waits until the model has had the last word. */
function replied(chat: Chat) {
  return expect.poll(() => chat.story.slice(-2)).toEqual([`reply: ${REPLY}`, 'ending: replied']);
}
