import path from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { isAlive } from '../../support/alive';
import { useEditor } from '../../support/editor/editor';
import { HostProbe, installProbe } from '../../support/editor/host-probe/probe';
import { Panel } from '../../support/editor/panel';
import { PATIENCE, type Workbench } from '../../support/editor/workbench';
import { agentPids, scriptedServer } from '../../support/scripted-agent';
import { sized } from '../support/size';
import { leaksOver, takeCensus } from './cycles/census';
import type { Heap } from './cycles/heap';

const CYCLES = 2 * sized(3, 100);
const CONVERSATIONS = sized(2, 20);
/** What is loaded or made on first use is no leak. */
const WARM_UP = 2;

const editor = useEditor(async ({ root }) => {
  await installProbe(root);
  return {
    settings: {
      'quipu.defaultAgentType': 'scripted',
      'quipu.agentServers': { scripted: scriptedServer(agentState, '--tools') },
      'quipu.permissions': { preset: 'bypass' },
    },
  };
});
const agentState = editor.folder('agent');
const folder = editor.folder('project');
let window: Workbench;
let probe: HostProbe;
let turns = 0;
/** The last census, which is where the next test starts from. */
let latest: Heap;

beforeAll(async () => {
  window = await editor.open(folder);
  probe = await HostProbe.of(folder);
  await window.newConversation();
  await repeat(WARM_UP, cycle);
  await census();
});

test(`${CYCLES} starts and stops of an agent and its panel leak nothing`, async () => {
  const before = latest;
  const started = agentPids(agentState).length;
  await repeat(CYCLES / 2, cycle);
  const midway = await census();
  await repeat(CYCLES / 2, cycle);

  expect(agentPids(agentState)).toHaveLength(started + CYCLES);
  // What a timer holds goes when it fires, and what a finalizer holds takes a second collection.
  await expect
    .poll(async () => leaksOver([before, midway, await census()], CYCLES), PATIENCE)
    .toEqual([]);
  console.log(`In ${CYCLES} cycles the heap changed by ${latest.bytes - before.bytes} bytes.`);
});

// A room keeps a few small objects for each conversation that has been used in it.
test('a conversation that is left keeps nothing of its agent’s process', async () => {
  const before = latest;
  await repeat(CONVERSATIONS, async () => {
    await probe.ask('command', 'quipu.newConversation');
    await cycle();
  });

  await expect
    .poll(async () => leaksOver([before, await census()], CONVERSATIONS).join('\n'), PATIENCE)
    .not.toMatch(/child.process/);
});

test('a planted leak of each kind is found', async () => {
  const before = latest;
  await repeat(20, () => probe.ask('leak'));

  expect(leaksOver([before, await census()], 20)).toEqual(
    expect.arrayContaining([
      expect.stringContaining('20 more: closure "plantedListener"'),
      expect.stringMatching(/more: file descriptor$/),
      expect.stringMatching(/more: bytes$/),
    ]),
  );
});

/** A new tab and a new process, and a turn that calls a tool, runs a command and replies. */
async function cycle(): Promise<void> {
  const panel = new Panel(window.page, Panel.TAB_FRAMES);
  const reply = `Turn ${++turns} is over.`;
  await probe.ask('command', 'quipu.openInEditor');
  await panel.send('tool list-agents', 'run true', `say ${reply}`);
  await panel.reply(reply);
  await panel.idle();

  await probe.ask('command', 'quipu.closeAgent');
  // Only the newest, since the system may have given an older id to another process.
  await vi.waitUntil(() => !agentPids(agentState).slice(-1).some(isAlive), PATIENCE);
  await probe.ask('command', 'workbench.action.closeAllEditors');
  await panel.element.waitFor({ state: 'detached' });
}

async function census(): Promise<Heap> {
  latest = await takeCensus(probe, path.join(editor.root, 'host.heapsnapshot'));
  return latest;
}

async function repeat(times: number, task: () => Promise<void>): Promise<void> {
  for (let count = 0; count < times; count++) {
    await task();
  }
}
