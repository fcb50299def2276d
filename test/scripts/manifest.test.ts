// The rules of `contributes` in package.json. The in-host suite checks what is really registered.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../support/sandbox';

interface Command {
  command: string;
  title: string;
  category?: string;
  enablement?: string;
}

interface Placement {
  command: string;
  when?: string;
}

interface Step {
  when?: string;
  completionEvents: string[];
  media: { svg: string };
}

interface Schema {
  description?: string;
  markdownDescription?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
}

interface Contributions {
  commands: Command[];
  menus: Record<string, Placement[]>;
  keybindings: Placement[];
  views: Record<string, { id: string; type?: string; when?: string }[]>;
  viewsWelcome: { view: string; when?: string }[];
  walkthroughs: { steps: Step[] }[];
  configuration: { properties: Record<string, Schema & { scope?: string }> };
}

/** The commands that do something useful in a window with no folder. */
const ALWAYS_OFFERED = [
  'quipu.copyFingerprint',
  'quipu.getStarted',
  'quipu.managePersonas',
  'quipu.managePrompts',
  'quipu.manageRooms',
  'quipu.newConversation',
  'quipu.rig.installSkills',
  'quipu.showConversation',
  'quipu.showLog',
];

const manifest = readFileSync(path.join(ROOT, 'package.json'), 'utf8');
const contributes: Contributions = JSON.parse(manifest).contributes;
const { commands, menus, keybindings, viewsWelcome } = contributes;
const settings = contributes.configuration.properties;
const views = Object.values(contributes.views).flat();
const steps = contributes.walkthroughs.flatMap((walkthrough) => walkthrough.steps);
const placements = [...Object.values(menus).flat(), ...keybindings];
const ids = commands.map(({ command }) => command);
const inPalette = commands.filter(({ command }) => paletteCondition(command) !== 'false');
const conditions = [
  ...[...placements, ...views, ...viewsWelcome, ...steps].map(({ when }) => when),
  ...commands.map(({ enablement }) => enablement),
  ...steps.flatMap((step) => step.completionEvents.filter((each) => each.startsWith('onContext'))),
].join('\n');
const extension = sourcesIn('src/extension');

describe('commands', () => {
  it('are declared once, and so is each that a menu, a key or a link names', () => {
    const linked = matches(manifest, /(?:\(command|onCommand):(quipu\.[\w.]+)/g);
    const known = [...ids, ...views.map(({ id }) => `${id}.focus`)];
    const named = [...placements.map(({ command }) => command), ...linked];

    expect(repeated(ids)).toEqual([]);
    expect(named.filter((id) => !known.includes(id))).toEqual([]);
  });

  it('have titles of their own in the palette, under Quipu', () => {
    expect(inPalette.filter(({ category }) => category !== 'Quipu')).toEqual([]);
    expect(repeated(inPalette.map(({ title }) => title))).toEqual([]);
  });

  it('are offered in the palette only where they apply', () => {
    const unconditional = inPalette
      .filter(({ command, enablement }) => !(paletteCondition(command) ?? enablement))
      .map(({ command }) => command);

    expect(unconditional.filter((id) => !ALWAYS_OFFERED.includes(id))).toEqual([]);
    // VS Code would list a command once for each of its entries.
    expect(repeated(menus.commandPalette.map(({ command }) => command))).toEqual([]);
  });

  it('are in a menu only under a condition', () => {
    expect(placements.filter(({ when }) => !when)).toEqual([]);
  });

  it('are called by their present titles in messages and settings', () => {
    const texts = [manifest, ...sourcesIn('src')].join('\n');
    const titles = inPalette.map(({ title }) => title.replace(/\.\.\.$/, ''));
    const quoted = matches(texts, /(?:“|"|\*\*)Quipu: ([A-Z][^”"*\n]*?)(?:\.\.\.)?(?:”|"|\*\*)/g);

    expect(quoted).toContain('Show Log');
    expect(quoted.filter((title) => !titles.includes(title))).toEqual([]);
  });
});

describe('conditions', () => {
  it('use only context keys that the extension sets', () => {
    const setters = extension.filter((source) => source.includes('setContext')).join('\n');
    // After `==` comes a value, such as the id of a view.
    const keys = matches(conditions, /(?<!== )\b(quipu\.[\w.]+)/g);

    expect(keys).toContain('quipu.current');
    expect(keys.filter((key) => !setters.includes(`'${key}'`))).toEqual([]);
  });

  it('look only for traits that the extension knows, in views that exist', () => {
    const words = new Set(extension.join('\n').split(/\W+/));
    const patterns = matches(conditions, /(?:viewItem|commentThread|quipu\.\w+) =~ \/(.+?)\//g);
    const traits = matches(patterns.join(' ').replaceAll('\\b', ''), /(\w+)/g);
    const named = [
      ...matches(conditions, /view == ([\w.]+)/g),
      ...viewsWelcome.map(({ view }) => view),
    ];

    expect(traits).toContain('stoppable');
    expect(traits.filter((trait) => !words.has(trait))).toEqual([]);
    expect(named.filter((id) => !views.some((view) => view.id === id))).toEqual([]);
  });
});

describe('settings', () => {
  it('have a scope, and a description down to their last field', () => {
    expect(Object.keys(settings).filter((key) => !settings[key].scope)).toEqual([]);
    expect(undescribed({ properties: settings })).toEqual([]);
  });

  it('link only to settings that exist', () => {
    const linked = matches(manifest, /`#(quipu\.[\w.]+)#`/g);

    expect(linked.filter((key) => !(key in settings))).toEqual([]);
  });
});

it('each step of the walkthrough has its picture, and completes by itself', () => {
  expect(steps.filter(({ media }) => !existsSync(path.join(ROOT, media.svg)))).toEqual([]);
  expect(steps.filter(({ completionEvents }) => completionEvents.length === 0)).toEqual([]);
});

function paletteCondition(id: string): string | undefined {
  return menus.commandPalette.find(({ command }) => command === id)?.when;
}

function undescribed({ properties = {}, items, additionalProperties }: Schema): string[] {
  const fields = Object.entries(properties).flatMap(([name, field]) => [
    ...((field.description ?? field.markdownDescription) ? [] : [name]),
    ...undescribed(field).map((inner) => `${name}.${inner}`),
  ]);
  const members = [items, additionalProperties].filter((each) => typeof each === 'object');
  return [...fields, ...members.flatMap(undescribed)];
}

function sourcesIn(folder: string): string[] {
  return readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => readFileSync(path.join(ROOT, folder, name), 'utf8'));
}

function matches(text: string, pattern: RegExp): string[] {
  return [...new Set([...text.matchAll(pattern)].map(([, group]) => group))];
}

function repeated(names: string[]): string[] {
  return names.filter((name, index) => names.indexOf(name) !== index);
}
