import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readRig } from '../../src/knot/format/read-rig';
import { useEditor } from '../support/editor/editor';
import { PATIENCE, type Workbench } from '../support/editor/workbench';
import { markdown } from '../support/rig';

const FOLDER = "Zoé's #1 drafts";

const editor = useEditor(() => ({ settings: { 'files.autoSave': 'off' } }));
const project = editor.folder('project', { [`${FOLDER}/one.txt`]: 'One' });
const file = (name: string) => path.join(project, name);
const rig = (name = 'rig') =>
  readRig({ root: project, folder: file(name), userHome: editor.env.HOME });
let window: Workbench;

beforeAll(async () => {
  window = await editor.open(project);
});

test('a folder gets a knot, and all that the knot needs', async () => {
  await window.openMenu(window.page.getByRole('treeitem', { name: FOLDER }));
  await window.chooseInMenu('Watch This Folder with a Knot...');
  await refuses('Name of the new knot', '../up', 'Begin with a letter or a digit');
  expect(existsSync(file('rig'))).toBe(false);
  await answer('Name of the new knot', 'proofread');
  await opened('proofread.md');
  await window.screenshot('rig files new knot');
  await window.page.keyboard.insertText('Mend the spelling.');
  await window.command('File: Save');

  await expect
    .poll(() => rig(), PATIENCE)
    .toMatchObject({
      looms: [{ knots: [{ strandFolder: file(FOLDER), prompt: 'Mend the spelling.' }] }],
      profiles: [{ ref: 'default', tools: ['Read'] }],
      problems: [],
    });
});

test('a profile, a loom and a subscriber are added, and no name is taken twice', async () => {
  await window.command('Quipu: New Profile...');
  await refuses('Name of the new profile', 'Default', 'There is already a profile');
  await answer('Name of the new profile', 'writer');
  await window.pick('Codex');
  await opened('writer.md');

  await window.command('Quipu: New Loom...');
  await answer('Name of the new loom', 'news');
  await window.answer('news-loom is ready', 'New Knot...');
  await answer('Name of the new knot', 'announce');
  await window.pick('writer');
  await refuses('What announce watches', 'event:nobody:Done', 'No knot or loom is named');
  await answer('What announce watches', 'event:proofread:Done');
  await opened('announce.md');

  expect(rig()).toMatchObject({
    looms: [{}, { id: 'news-loom', knots: [{ profile: 'writer', event: { id: 'Done' } }] }],
    profiles: [{}, { ref: 'writer', agent: 'codex' }],
    problems: [],
  });
});

test('problems are on their lines, in closed and in unsaved files, until they are gone', async () => {
  await window.command('View: Focus Problems (Errors, Warnings, Infos)');
  const keys = { name: 'old', 'listens-for': 'x' };
  editor.folder('project', {
    'rig/profiles/odd.md': markdown({ name: 'odd', agent: 'clod' }, 'Hello.'),
    'rig/old-loom/old.md': markdown(
      { ...keys, 'agent-profile-ref': 'odd', 'strand-dir': 'a' },
      'Go.',
    ),
  });
  await lists([/"listens-for" is retired.*Ln 3,/s, /Unknown agent type "clod".*Ln 3,/s]);

  await retype('announce.md', '---\nname: a\nagent-profile-ref: nobody\nstrand-dir: a\n---\nGo.');
  await lists([/There is no profile "nobody".*Ln 3,/s, /retired/, /clod/]);
  await window.screenshot('rig files problems');

  await window.command('File: Revert File');
  rmSync(file('rig/old-loom'), { recursive: true });
  writeFileSync(file('rig/profiles/odd.md'), markdown({ name: 'odd' }, 'Hello.'));
  await lists([]);
});

test('keys and values are completed', async () => {
  const { keyboard } = window.page;
  await retype('announce.md', '---\nname: announce\n');
  await keyboard.press('Control+Space');
  await suggestions('agent-profile-ref').filter({ hasText: 'The profile that' }).waitFor();
  await window.screenshot('rig files keys');
  await accept('agent-profile-ref');
  await accept('writer');
  await keyboard.insertText('\n');
  await keyboard.type('strand-dir: ');
  await suggestions('event:main-loom:').waitFor();
  await window.screenshot('rig files values');
  await accept('event:proofread:');
  await keyboard.insertText('Mended\n---\nGo.');
  await window.command('File: Save');

  await expect
    .poll(() => rig().looms[1].knots, PATIENCE)
    .toMatchObject([{ profile: 'writer', event: { producer: 'proofread', id: 'Mended' } }]);

  writeFileSync(file('rig/models.yml'), 'models:\n  fast: { model: small }\n');
  await retype('writer.md', '---\nmodel-ref:');
  await keyboard.type(' ');
  await accept('fast');
  await window.page.locator('.view-line', { hasText: /model-ref:\sfast/ }).waitFor();
  await window.command('File: Revert File');
});

test('a second rig gets a profile, and then one is asked which rig is meant', async () => {
  await window.command('Quipu: New Rig...');
  await refuses('Name of the new rig', 'rig', 'There is already a rig');
  await answer('Name of the new rig', 'night');
  await opened('default.md');
  await window.command('Quipu: New Knot...');
  await window.pick('night-rig');
  await answer('Name of the new knot', 'sweep');
  await answer('What sweep watches', 'notes\\new');
  await opened('sweep.md');

  expect(rig('night-rig')).toMatchObject({
    looms: [{ id: 'main-loom', knots: [{ strandFolder: file('notes/new') }] }],
    problems: [],
  });
});

test('the skills are installed, and one that differs is replaced only on request', async () => {
  const mine = file('.agents/skills/knot-init/SKILL.md');
  const install = async (button: string, outcome: string) => {
    await window.command('Quipu: Install Rig Skills...');
    await window.pick('For project');
    const choice = window.page.getByRole('dialog').getByRole('button', { name: button });
    await choice.waitFor();
    await window.screenshot('rig files skills');
    await choice.click();
    await window.notified(outcome);
  };
  editor.folder('project', { '.agents/skills/knot-init/SKILL.md': 'Mine' });

  await install('Keep Mine', 'Installed 8 rig skills');
  expect(readdirSync(file('.claude/skills'))).toHaveLength(8);
  expect(readdirSync(file('.agents/skills'))).toHaveLength(8);
  expect(readFileSync(mine, 'utf8')).toBe('Mine');

  await install('Replace', 'Installed 1 rig skill');
  expect(readFileSync(mine, 'utf8')).toContain('name: knot-init');
});

async function fill(title: string, text: string): Promise<void> {
  await window.page.locator('.quick-input-title', { hasText: title }).waitFor();
  await window.pickInput.fill(text);
}

async function answer(title: string, text: string): Promise<void> {
  await fill(title, text);
  await window.page.locator('.quick-input-message', { hasText: 'to confirm' }).waitFor();
  await window.pickInput.press('Enter');
}

async function refuses(title: string, text: string, reason: string): Promise<void> {
  await fill(title, text);
  await window.page.locator('.quick-input-message', { hasText: reason }).waitFor();
}

/** Waits for the file to be in front, with its prompt selected. */
async function opened(name: string): Promise<void> {
  await window.page.locator('.tab.active', { hasText: name }).waitFor();
  await window.page.locator('.statusbar-item', { hasText: 'selected)' }).waitFor();
}

async function retype(name: string, text: string): Promise<void> {
  await window.tabs(name).click();
  await window.page.locator(`.monaco-editor[data-uri$="${name}"] .view-lines`).click();
  await window.page.keyboard.press('ControlOrMeta+A');
  await window.page.keyboard.insertText(text);
}

async function lists(problems: RegExp[]): Promise<void> {
  const rows = window.page.locator('.markers-panel .marker-message-details-container:visible');
  const expected = problems.map((problem) => expect.stringMatching(problem));
  await expect.poll(() => rows.count(), PATIENCE).toBe(problems.length);
  await expect.poll(() => rows.allInnerTexts(), PATIENCE).toEqual(expect.arrayContaining(expected));
}

function suggestions(text: string) {
  return window.page.locator('.suggest-widget.visible .monaco-list-row', { hasText: text });
}

async function accept(text: string): Promise<void> {
  await suggestions(text).first().click();
}
