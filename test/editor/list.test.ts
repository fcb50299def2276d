import type { Locator } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { useEditor } from '../support/editor/editor';
import type { Panel } from '../support/editor/panel';
import type { Workbench } from '../support/editor/workbench';
import { scriptedServer } from '../support/scripted-agent';

const editor = useEditor(() => ({
  settings: {
    'quipu.defaultAgentType': 'scripted',
    'quipu.agentServers': { scripted: scriptedServer(state) },
  },
}));
const state = editor.folder('agent');
let window: Workbench;
let panel: Panel;

beforeAll(async () => {
  window = await editor.open(editor.folder('project', { 'notes.txt': 'one\nquince\n' }));
  panel = window.panel;
});

const text = (words: string): Locator => panel.scroller.getByText(words, { exact: true });
const findField = (): Locator => panel.frame.getByRole('textbox', { name: 'Find in conversation' });
const findCount = (): Promise<string> => panel.frame.getByRole('search').innerText();
const focusedText = (): Promise<string> => panel.frame.locator(':focus').innerText();

function distanceToEnd(): Promise<number> {
  return panel.scroller.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
}

function countNodes(): Promise<number> {
  return panel.scroller.evaluate(() => {
    return document.evaluate('count(//body//node())', document).numberValue;
  });
}

/** How far below the top of the list an element is. */
function offsetOf(element: Locator): Promise<number> {
  return element.evaluate((each) => {
    const view = each.closest('.scroller')?.getBoundingClientRect();
    return each.getBoundingClientRect().top - (view?.top ?? NaN);
  });
}

async function expectInView(element: Locator): Promise<void> {
  const height = await panel.scroller.evaluate((box) => box.clientHeight);
  await expect.poll(() => offsetOf(element)).toSatisfy((top: number) => top >= 0 && top < height);
}

/** Scrolls as a wheel would, and lets the list answer. */
function scrollBy(pixels: number): Promise<void> {
  return panel.scroller.evaluate(async (box, by) => {
    box.scrollBy(0, by);
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  }, pixels);
}

/** The first item whose top is in view. */
async function topItem(): Promise<Locator> {
  const key = await panel.scroller.evaluate((box) => {
    const { top } = box.getBoundingClientRect();
    const items = [...box.querySelectorAll<HTMLElement>('.item')];
    return items.find((item) => item.getBoundingClientRect().top >= top)?.dataset.item;
  });
  return panel.scroller.locator(`[data-item="${key}"]`);
}

/** The line that holds the current match, if the match can be seen. */
function currentMatch(): Promise<string | undefined> {
  return panel.scroller.evaluate((box) => {
    const [range] = CSS.highlights.get('find-current') ?? [];
    if (!(range instanceof Range)) {
      return undefined;
    }
    const { x, y, height } = range.getBoundingClientRect();
    const seen = document.elementFromPoint(x + 1, y + height / 2);
    return box.contains(seen) ? seen?.textContent : undefined;
  });
}

describe('a conversation of 2,000 rows', () => {
  beforeAll(async () => {
    await window.newConversation();
    await panel.send('A long one', 'think A medlar.', 'read notes.txt', 'many 2000');
    await panel.reply('Answer 1000');
    await panel.idle();
  });

  test('has only the rows near the view in the page', async () => {
    await expectInView(text('Answer 1000'));
    expect(await countNodes()).toBeLessThan(3000);
    expect(await text('Answer 900').count()).toBe(0);
  });

  test('links a reply back to its message', async () => {
    await panel.frame
      .getByRole('group', { name: 'Attribution' })
      .getByRole('button')
      .first()
      .click();
    await expectInView(panel.messages.first());
    expect(await focusedText()).toContain('A long one');
    await panel.button('Latest').click();
    await expectInView(text('Answer 1000'));
  });

  test('keeps the place when switching back and after a reload', async () => {
    await scrollBy(-20_000);
    const item = await topItem();
    const offset = await offsetOf(item);

    await window.newConversation();
    await window.clickInTree(window.treeRows('A long one'));
    await expect.poll(() => offsetOf(item)).toBeCloseTo(offset, -0.5);

    await window.reload();
    await expect.poll(() => offsetOf(item)).toBeCloseTo(offset, -0.5);
  });

  test('loads earlier pages as the reader nears the top, and moves nothing', async () => {
    const height = (): Promise<number> => panel.scroller.evaluate((box) => box.scrollHeight);
    const before = await height();
    const scrollTop = await panel.scroller.evaluate((box) => box.scrollTop);
    await scrollBy(Math.min(0, 1500 - scrollTop));
    while ((await height()) < before + 3000) {
      const item = await topItem();
      const offset = await offsetOf(item);
      await scrollBy(-200);
      expect(await offsetOf(item)).toBeCloseTo(offset + 200, -0.5);
    }
    expect(await countNodes()).toBeLessThan(3000);
  });

  test('finds text in rows that are collapsed or not loaded', async () => {
    await panel.composer.press('ControlOrMeta+f');
    await findField().fill('QUINCE');
    await expect.poll(findCount).toBe('1 of 1');
    await expect.poll(currentMatch).toContain('quince');

    await findField().fill('medlar');
    await expect.poll(currentMatch).toBe('A medlar.');
    await findField().fill('no such words');
    await expect.poll(findCount).toBe('No results');
  });

  test('steps through matches, and Escape gives the focus back', async () => {
    await findField().fill('answer 77');
    await expect.poll(findCount).toBe('1 of 11');
    await expect.poll(currentMatch).toBe('Answer 779');
    await findField().press('Enter');
    await expect.poll(currentMatch).toBe('Answer 778');
    await findField().dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    expect(await findCount()).toBe('2 of 11');
    await findField().press('Shift+Enter');
    await findField().press('Shift+Enter');
    await expect.poll(currentMatch).toBe('Answer 77');
    expect(await findCount()).toBe('11 of 11');

    await findField().press('Escape');
    expect(await panel.frame.locator(':focus').getAttribute('aria-label')).toBe('Message');
    await expect.poll(currentMatch).toBeUndefined();
  });

  test('is read by keyboard', async () => {
    await panel.scroller.press('End');
    await expectInView(text('Answer 1000'));
    await panel.scroller.press('PageUp');
    await expect.poll(distanceToEnd).toBeGreaterThan(200);
    await panel.scroller.press('PageDown');
    await expect.poll(distanceToEnd).toBeLessThan(2);

    await panel.scroller.press('Home');
    await expectInView(panel.messages.first());
    const { keyboard } = window.page;
    await keyboard.press('ArrowDown');
    expect(await focusedText()).toContain('A long one');
    for (let row = 0; row < 43; row++) {
      await keyboard.press('ArrowDown');
    }
    expect(await focusedText()).toMatch(/Answer 20$/);
    await keyboard.press('ArrowUp');
    expect(await focusedText()).toMatch(/Question 20$/);

    // The row that has the focus stays in the page, so the keys go on working.
    await keyboard.press('End');
    await expectInView(text('Answer 1000'));
    expect(await focusedText()).toMatch(/Question 20$/);
  });
});

describe('a long reply', () => {
  beforeAll(() => window.newConversation());

  test('is followed in every frame while it streams, as one article of few nodes', async () => {
    await panel.send('markdown 1100');
    await panel.reply('Section');
    const furthest = await panel.scroller.evaluate(async (box) => {
      let distance = 0;
      while (!box.textContent.includes('Section 1100')) {
        await new Promise(requestAnimationFrame);
        distance = Math.max(distance, box.scrollHeight - box.scrollTop - box.clientHeight);
      }
      return distance;
    });
    expect(furthest).toBeLessThan(2);
    await panel.idle();
    expect(await panel.replies.count()).toBe(1);
    expect(await countNodes()).toBeLessThan(3000);
  });

  test('is searched piece by piece', async () => {
    await window.command('Quipu: Find in Conversation');
    await findField().fill('section 50');
    await expect.poll(findCount).toBe('1 of 11');
    await expect.poll(currentMatch).toBe('Section 509');
    await findField().press('Enter');
    await expect.poll(currentMatch).toBe('Section 508');
    await findField().press('Shift+Enter');
    await findField().press('Shift+Enter');
    await expect.poll(currentMatch).toBe('Section 50');
    expect(await window.reviewLooks('find')).toEqual([]);
    await findField().press('Escape');
  });

  test('opens Find on a hit of the search across conversations', async () => {
    await window.command('Quipu: Search Conversations...');
    await window.pickInput.fill('Answer 432');
    await window.pickRows('Answer 432').first().click();
    await expect.poll(currentMatch).toBe('Answer 432');
    expect(await findField().inputValue()).toBe('Answer 432');
  });
});

describe('a reader who has scrolled up', () => {
  const announced = (): Promise<string | null> => panel.frame.locator('.announcer').textContent();

  beforeAll(() => window.newConversation());

  test('is moved by no reply and no request', async () => {
    await panel.send('many 150', 'stream 200', 'run touch made', 'question');
    await panel.reply('word1');
    await scrollBy(-1500);
    const item = await topItem();
    const offset = await offsetOf(item);

    await panel.button('Approval needed').waitFor();
    expect(await offsetOf(item)).toBeCloseTo(offset, -0.5);
    expect(await announced()).toMatch(/needs approval: .*touch made/);
    await window.screenshot('approval needed');
  });

  test('is taken to the request, above the working indicator', async () => {
    await window.command('Quipu: Go to Waiting Request');
    await expectInView(panel.button('Allow'));
    await expect.poll(focusedText).toContain('Run this command?');
    expect(await panel.scroller.locator('.item').last().innerText()).toContain('Waiting for you');

    await panel.button('Allow').press('Enter');
    await panel.button('Allow').waitFor({ state: 'hidden' });
    expect(await focusedText()).toContain('touch made');
  });

  test('loses nothing that was typed into a question', async () => {
    const name = panel.frame.getByRole('textbox', { name: /^Name/ });
    await name.fill('quipu');
    expect(await announced()).toContain('asks: How should I set up the project?');
    await panel.scroller.press('Home');
    await expectInView(text('Answer 1'));
    expect(await name.inputValue()).toBe('quipu');

    await panel.button('Answer needed').click();
    await expectInView(name);
    await name.press('Enter');
    await expect.poll(announced).toMatch(/replied: .*quipu/);
  });

  test('hears nothing again by scrolling, and goes to the end by sending', async () => {
    const before = await announced();
    await panel.scroller.press('Home');
    await expectInView(text('Answer 1'));
    expect(await announced()).toBe(before);
    expect(await panel.scroller.getAttribute('aria-live')).toBe('off');

    await panel.send('fail No credit.');
    await expectInView(panel.endings('Failed'));
    await expect.poll(announced).toMatch(/failed\. .*No credit\./);
  });
});

test('a thought stays open under a reader who has scrolled up into it', async () => {
  const steps = Array.from({ length: 100 }, (_, index) => `Step ${index}.`);
  await window.newConversation();
  await panel.send(`think ${steps.join('\\n\\n')}`, 'wait');
  await expectInView(text('Step 99.'));
  await scrollBy(-1000);
  const offset = await offsetOf(text('Step 60.'));

  await panel.button('Stop').click();
  await panel.idle();

  expect(await offsetOf(text('Step 60.'))).toBe(offset);
});

test('only the latest plan is a live checklist', async () => {
  await window.newConversation();
  await panel.send('plan Dig,Sow');
  await panel.card('Plan').waitFor();

  await panel.send('plan Reap');

  await panel.button('Earlier plan').waitFor();
  expect(await panel.card('Plan').innerText()).toContain('Reap');
});

test('a message that a reload stranded in the queue can be sent again', async () => {
  await window.newConversation();
  await panel.send('say Busy.', 'wait');
  await panel.reply('Busy.');
  await panel.send('say Later.');
  await panel.card('Queue').waitFor();
  await window.reload();

  await panel.button('Send Again').click();

  await panel.reply('Later.');
  expect(await panel.replies.count()).toBe(2);
});
